-- A date, with or without a time of day, in UTC; null if the text is no such thing.
create or replace macro _core.parse_time(cell, day_first) as
_core.parse_day(_core.day_part(cell), day_first)
+ _core.parse_clock(substr(cell, length(_core.day_part(cell)) + 1))
