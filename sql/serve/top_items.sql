-- The rated items with the most ratings (sort := 'count') or the best mean (sort := 'mean').
create macro top_items(
    n := 10, sort := 'count', genre := null, min_year := null, max_year := null,
    min_ratings := null, among := null, excluding := null, skip := 0
) as table
with _asked (sort, filters, n, skip) as (
    select
        if(
            sort in ('count', 'mean'),
            sort,
            error(concat('recdb: Unknown sort ''', sort, '''. Choose from: count, mean.'))
        ),
        _core.filters(genre, min_year, max_year, min_ratings, among, excluding),
        _core.counted('n', n),
        _core.counted('skip', skip)
),

_rated as (
    select
        items.*,
        if(question.sort = 'mean', items.rating_mean, items.rating_count) as score,
        'rating_' || question.sort as source
    from _core.candidates('_asked') as items, _asked as question
    where items.rating_count > 0
)

select
    page.rank,
    page.item_id,
    page.title,
    page.score,
    page.source,
    page.rating_count,
    page.rating_mean
from _core.page('_asked', '_rated') as page
order by page.rank
