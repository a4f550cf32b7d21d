-- The text before a time of day: '1/2/2024' of '1/2/2024 10:30'.
create or replace macro _core.day_part(cell) as
regexp_replace(split_part(cell, ':', 1) || if(contains(cell, ':'), ':', ''), '[ T]\d\d?:$', '')
