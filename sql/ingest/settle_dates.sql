update staged_events
set happened_at = parsed.happened_at, time_text = null
from (
    select time_text, _core.parse_time(time_text, $day_first::boolean) as happened_at
    from (select distinct time_text from staged_events where rowid >= $start)
) as parsed
where staged_events.rowid >= $start
    and staged_events.time_text = parsed.time_text
    and (
        parsed.happened_at is not null
        or coalesce(_core.means_missing(_core.trimmed(parsed.time_text)), true)
    )
