-- Ratings or tags, one row per row of `given`, in order. A time that needs a look at its whole
-- column, or that is no time, stays as text.
insert into staged_events
select
    user_id,
    item_id,
    value,
    happened_at,
    case when happened_at is null then time end as time_text
from (select *, _core.parse_time(given.time, null::boolean) as happened_at from given)
