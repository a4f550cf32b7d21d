-- Times are many, but their days and their times of day are few, and so are parsed apart.
create or replace temp table split_times as
select position, day, substr(time_text, length(day) + 1) as clock
from (
    select rowid as position, time_text, _core.day_part(time_text) as day
    from staged_events
    where rowid >= $start and time_text is not null
)
