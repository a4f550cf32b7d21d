-- `liked` is the lowest rating in the top quarter of the scale: 4 of 1 to 5, and of 0.5 to 5.
with scale as (
    select implicit, 0.25 * coalesce(scale_low, 1) + 0.75 * coalesce(scale_high, 5) as top_quarter
    from study.dataset
)

select
    count(*) as ratings,
    count(rated_at) as timed,
    coalesce(min(rated_at) < max(rated_at), false) as times_differ,
    (select implicit from scale) as implicit,
    coalesce(min(rating) filter (rating >= top_quarter), (select top_quarter from scale)) as liked
from study.pool, scale
