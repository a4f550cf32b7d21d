-- The id in a cell. A spreadsheet's 12.0 is 12, while 007 and 1.10 keep their spelling.
create or replace macro _core.clean_id(cell) as
case
    when regexp_full_match(cell, '[\w-]+') then cell
    else regexp_replace(_core.trimmed(cell), '^(0|-?[1-9]\d*)[.,]0+$', '\1')
end
