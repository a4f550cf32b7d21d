delete from staged_events where rowid in (select position from bad_rows)
