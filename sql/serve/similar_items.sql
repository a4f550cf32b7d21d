-- The items most like one item. If the model knows nothing of it, as with a new item, the content
-- model answers. Popular items fill the rest; `source` tells them apart.
create macro similar_items(
    item, n := 10, model := null, genre := null, min_year := null, max_year := null,
    min_ratings := null, among := null, excluding := null, skip := 0
) as table
with _asked (item_text, model, filters, n, skip) as (
    select
        _core.id_text(item),
        model::varchar,
        _core.filters(genre, min_year, max_year, min_ratings, among, excluding),
        _core.counted('n', n),
        _core.counted('skip', skip)
),

_item as materialized (from _core.item_named('_asked')),

_subjects as materialized (
    select
        offered.item_key,
        offered.stands_in,
        offered.chosen.model_name,
        offered.chosen.version_id,
        offered.chosen.per_candidate
    from (
        select
            subject.item_key,
            unnest([false, true]) as stands_in,
            unnest([
                _core.model_named(serving.models, serving.problems, serving.advice, question.model),
                serving.stand_in
            ]) as chosen
        from _asked as question, _item as subject, _core.serving as serving
        where serving.question = 'similar_items'
    ) as offered
),

_own as materialized (
    from _core.alike_items('_subjects') as alike
    where alike.score is not null
    qualify alike.stands_in = bool_and(alike.stands_in) over ()
),

_scored as (
    select
        items.item_key,
        items.id_order,
        items.item_id,
        items.title,
        coalesce(own.score, _core.fallback_score(items.rating_count, range.lowest)) as score,
        coalesce(own.model_name, 'popular') as source,
        own.co_rating_count
    from _core.candidates('_asked') as items
    join _item as subject on subject.item_key != items.item_key
    cross join (select min(score) as lowest from _own) as range
    left join _own as own on own.other_key = items.item_key
),

_page as materialized (from _core.page('_asked', '_scored')),

-- Reading the ratings is left until a row lacks a stored count.
_uncounted as (
    from _item as subject where exists (from _page as page where page.co_rating_count is null)
)

select
    page.rank,
    page.item_id,
    page.title,
    page.score,
    page.source,
    coalesce(page.co_rating_count, live.co_rating_count, 0) as co_rating_count
from _page as page
left join _core.rated_with('_uncounted') as live on live.item_key = page.item_key
order by page.rank
