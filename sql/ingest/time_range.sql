select epoch(min(happened_at)) as earliest, epoch(max(happened_at)) as latest
from staged_events
where rowid >= $start
