update staged_events
set happened_at = days.midnight + clocks.since_midnight, time_text = null
from split_times
join (
    select
        day,
        coalesce(
            _core.parse_day(day, $day_first::boolean), _core.unix_time(_core.parse_number(day))
        ) as midnight,
        coalesce(_core.means_missing(_core.trimmed(day)), true) as missing
    from (select distinct day from split_times)
) as days using (day)
join (
    select clock, _core.parse_clock(clock) as since_midnight
    from (select distinct clock from split_times)
) as clocks using (clock)
where staged_events.rowid = split_times.position
    and (days.midnight + clocks.since_midnight is not null or (days.missing and clock = ''));

drop table split_times;
