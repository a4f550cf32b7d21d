-- One row: the size and span of the data.
select
    dataset.implicit,
    dataset.scale_low,
    dataset.scale_high,
    (select count(*) from _core.users) as users,
    (select count(*) from _core.user_stats) as raters,
    (select count(*) from _core.items) as items,
    (select count(*) from _core.item_stats) as rated_items,
    rated.*
from _core.dataset as dataset, (
    select
        count(*) as ratings,
        min(rating) as lowest,
        max(rating) as highest,
        avg(rating) as mean,
        approx_count_distinct(rating) as distinct_values,
        count(rated_at) as timed,
        min(rated_at) as earliest,
        max(rated_at) as latest
    from _core.ratings
) as rated
