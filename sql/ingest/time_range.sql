-- A 0 says nothing of the unit.
select epoch(min(happened_at)) as earliest, epoch(max(happened_at)) as latest
from staged_events
where rowid >= $start and happened_at != timestamp '1970-01-01'
