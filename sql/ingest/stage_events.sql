-- Ratings or tags, one row per row of `given`, in order. A time that is neither a number nor
-- plain ISO stays as text for now.
insert into staged_events
with numbered as (
    select *, try_cast(time as double) as ticks from given
),

timed as (
    select
        *,
        case
            when ticks is not null then _core.unix_time(ticks)
            when regexp_full_match(time::varchar, '\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d+)?Z?)?')
                then try_cast(time::varchar as timestamp)
        end as happened_at
    from numbered
)

select
    user_id,
    item_id,
    value,
    happened_at,
    case
        when not ids_fit then error('recdb: not an integer id')
        when happened_at is null then time::varchar
    end
from timed
