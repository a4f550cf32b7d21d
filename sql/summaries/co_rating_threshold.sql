-- An item with fewer ratings than this cannot have that many co-raters, so few items take part.
select greatest(state.min_co_ratings, max(ranked.rating_count) + 1)
from _core.state as state
left join (
    select rating_count, row_number() over (order by rating_count desc) as place
    from _core.item_stats
) as ranked on ranked.place > state.max_co_rated_items
group by state.min_co_ratings
