-- The digits of a date and time, or else a count of seconds, milliseconds, microseconds or
-- nanoseconds since 1970, told apart by its size. Past the year 2200 it is none of these: null.
create or replace macro _core.unix_time(ticks) as
case
    when ticks between -1e10 and 7.2e9 then make_timestamp((ticks * 1e6)::bigint)
    when ticks between 1.9e13 and 2.1e13 then try_strptime(ticks::bigint::varchar, '%Y%m%d%H%M%S')
    when ticks between 1.99e11 and 2.1e11 then coalesce(
        try_strptime(ticks::bigint::varchar, '%Y%m%d%H%M'), make_timestamp((ticks * 1e3)::bigint)
    )
    when abs(ticks) between 1e10 and 7.2e12 then make_timestamp((ticks * 1e3)::bigint)
    when ticks between 1e14 and 7.2e15 then make_timestamp(ticks::bigint)
    when ticks between 1e17 and 7.2e18 then make_timestamp((ticks / 1e3)::bigint)
end
