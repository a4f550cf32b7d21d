-- The rated items with the most ratings (sort := 'count') or the best mean (sort := 'mean').
create macro top_items(
    n := 10, sort := 'count', genre := null, min_year := null, max_year := null,
    min_ratings := null, among := null, excluding := null, skip := 0
) as table
with _ranker (model_name, damping, fallback_first) as (
    select
        case
            when sort in ('count', 'mean') then 'rating_' || sort
            else error(concat('recdb: Unknown sort ''', sort, '''. Choose from: count, mean.'))
        end,
        0,
        false
),

_evidence (item_key, base, pull, weight, barred) as (
    select
        items.item_key,
        case
            when ranker.model_name = 'rating_mean' then items.rating_mean
            else items.rating_count
        end,
        null,
        null,
        nullif(items.rating_count = 0, false)
    from _core.catalog as items, _ranker as ranker
)

select page.*, items.rating_count, items.rating_mean
from _core.ranked(
    '_evidence', '_ranker', n, genre, min_year, max_year, min_ratings, among, excluding, skip
) as page
join _core.catalog as items on items.item_id = page.item_id
order by page.rank
