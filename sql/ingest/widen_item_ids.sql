alter table _core.items alter item_id type varchar;

-- Ties go by id, and text sorts otherwise.
update _core.state set lists_revision = null
