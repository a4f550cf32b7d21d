-- How often each rating is given. Rounding outward keeps the list short for continuous ratings.
select sign(value) * ceil(abs(value) * 4) / 4 as rating, sum(count)::bigint as count
from (
    select value, count(*) as count
    from staged_events
    where user_id is not null and item_id is not null
    group by value
)
where isfinite(value) and abs(value) < 1e300
group by all
