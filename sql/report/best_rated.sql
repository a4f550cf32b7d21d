-- The best means among the most rated tenth of the items, or among 3 × $n of them if that is more.
-- Without a bar, items with one top rating would fill the list.
with bar as (
    select min(rating_count) as min_ratings
    from (
        select rating_count
        from _core.item_stats
        qualify row_number() over (order by rating_count desc)
            <= greatest(count(*) over () / 10, 3 * $n)
    )
)

select coalesce(title, 'Item ' || item_id) as title, rating_count, rating_mean, bar.min_ratings
from _core.catalog, bar
where rating_count >= bar.min_ratings
order by rating_mean desc, id_order
limit $n
