-- Ratings or tags, one row per row of `given`, in order. A time that needs a look at its whole
-- column, or that is no time, stays as text.
insert into staged_events
with numbered as (
    select *, try_cast(time as double) as ticks from given
),

timed as (
    select
        *,
        case
            when ticks is not null then _core.unix_time(ticks)
            when time is not null then _core.parse_time(time, null::boolean)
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
        when happened_at is null then time
    end
from timed
