-- The narrowest type that holds all of a field's values, and whether they are web addresses.
with cells as (
    select field, value, max(position) as position, _core.means_missing(value) as missing
    from described
    group by field, value
)

select
    field,
    case
        when max(position) > 1 or list_contains($list_fields, field) then 'list'
        when bool_and(missing) then 'text'
        when bool_and(missing or _core.plain_integer(_core.clean_id(value)) is not null)
            then 'integer'
        -- Not 007, nor 1,234, nor more digits than a double has.
        when bool_and(
            missing
            or regexp_full_match(value, '-?(0|[1-9]\d{0,14})(\.\d+|,\d\d?|,\d{4,})?([eE][-+]?\d+)?')
        ) then 'number'
        -- Thousands separators, where a value shows that they are not decimal marks.
        when bool_and(
            missing or regexp_full_match(value, '-?[1-9]\d{0,2}([,\pZ]\d{3})*(\.\d+)?|0(\.\d+)?')
        ) and bool_or(regexp_matches(value, ',\d{3}[,.]|\pZ\d{3}\pZ'))
            then 'number with commas'
        when bool_and(
            missing or regexp_full_match(value, '-?[1-9]\d{0,2}([.\pZ]\d{3})*(,\d+)?|0(,\d+)?')
        ) and bool_or(regexp_matches(value, '[.\pZ]\d{3}[.,]'))
            then 'number with points'
        when bool_and(missing or lower(value) in ('true', 'false')) then 'boolean'
        when not bool_and(missing or regexp_matches(value, '^\d+[-/. ]\w+[-/. ]\d+')) then 'text'
        else 'dated'
    end as kind,
    avg(regexp_matches(value, '^(https?:/)?/')::integer) > 0.5 as addresses
from cells
group by field
order by field
