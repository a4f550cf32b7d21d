-- A cell without the spaces around it; null if that leaves nothing.
create or replace macro _core.trimmed(cell) as
nullif(trim(cell, ' ' || chr(9) || chr(10) || chr(13) || chr(160) || chr(65279)), '')
