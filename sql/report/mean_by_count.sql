-- The plane of count and mean is cut into cells. One row per cell: its most rated item, and how
-- many items that one stands for.
with placed as (
    select
        coalesce(title, 'Item ' || item_id) as title,
        id_order,
        rating_count,
        rating_mean,
        ln(rating_count) as x,
        if($logarithmic, ln(rating_mean), rating_mean) as y
    from _core.catalog
    where rating_count > 0
),

cells as (
    select
        *,
        floor(60 * x / nullif(max(x) over (), 0)) as across,
        floor(40 * (y - min(y) over ()) / nullif(max(y) over () - min(y) over (), 0)) as up
    from placed
)

select title, rating_count, rating_mean, count(*) over (partition by across, up) as items
from cells
qualify row_number() over (partition by across, up order by rating_count desc, id_order) = 1
order by items, id_order
