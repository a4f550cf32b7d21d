-- Points on the curve of rating count by popularity rank: its steep start, every 300th part of the
-- rest, and the $head rank.
with ranked as (
    select
        row_number() over by_count as rank,
        rating_count,
        sum(rating_count) over by_count / sum(rating_count) over () as rating_share,
        count(*) over () as items
    from _core.item_stats
    window by_count as (order by rating_count desc, item_key rows unbounded preceding)
)

select rank, rating_count, rating_share
from ranked
where rank <= 50 or rank % (items // 300 + 1) = 0 or rank in ($head, items)
order by rank
