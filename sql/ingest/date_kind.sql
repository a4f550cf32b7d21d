select
    case
        when not bool_and(parsed is not null) then 'text'
        when bool_and(parsed = parsed::date) then 'date'
        else 'time'
    end
from (
    select _core.parse_time(value, null::boolean) as parsed
    from (select distinct value from described where field = $field)
    where not _core.means_missing(value)
)
