update _core.state set inbox_id = $inbox_id, inbox_position = $position
