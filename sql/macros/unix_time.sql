-- A count of seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by its size.
create or replace macro _core.unix_time(ticks) as
make_timestamp(
    case
        when ticks between -1e10 and 1e11 then ticks * 1e6
        when ticks between -1e13 and 1e14 then ticks * 1e3
        when ticks between 0 and 1e17 then ticks
        when ticks between 0 and 9e18 then ticks / 1e3
    end::bigint
)
