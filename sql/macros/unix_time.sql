-- A count of seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by its size.
create or replace macro _core.unix_time(ticks) as
case
    when ticks between -1e10::bigint and 1e11::bigint
        then make_timestamp((ticks * 1000000)::bigint)
    when ticks between -1e13::bigint and 1e14::bigint then make_timestamp((ticks * 1000)::bigint)
    when ticks between 0 and 1e17::bigint then make_timestamp(ticks::bigint)
    when ticks between 0 and 9e18::bigint then make_timestamp(ticks::bigint // 1000)
end
