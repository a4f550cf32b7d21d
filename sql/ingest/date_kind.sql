-- How to read a field that looks like dates. It stays text unless just one reading fits.
with readings as (
    select
        _core.parse_time(value, true) as day_first,
        _core.parse_time(value, false) as month_first
    from (select distinct value from described where field = $field)
    where not _core.means_missing(value)
)

select
    case
        when bool_and(coalesce(day_first = month_first, false)) then true
        when (count(day_first) = count(*)) != (count(month_first) = count(*))
            then count(day_first) = count(*)
    end as day_first,
    bool_and(coalesce(day_first, month_first)::time = '00:00') as whole_days
from readings
