-- The items most like one item. If the model knows nothing of it, as with a new item, the content
-- model answers. Popular items fill the rest; `source` tells them apart.
create macro similar_items(
    item, n := 10, model := null, genre := null, min_year := null, max_year := null,
    min_ratings := null, among := null, excluding := null, skip := 0
) as table
with _asked (item_text) as (select _core.id_text(item)),

_item as materialized (from _core.item_named('_asked')),

_models as (
    select model_name, version_id, per_candidate, false as stands_in
    from _core.model_named('similar_items', model)
    union all
    (
        select model_name, version_id, per_candidate, true
        from _core.served
        where reads_item_text
        order by model_name != 'content', model_name
        limit 1
    )
),

_subjects as materialized (from _models, _item),

_own as materialized (
    from _core.alike_items('_subjects') as alike
    where alike.score is not null
    qualify alike.stands_in = bool_and(alike.stands_in) over ()
),

_ranker (model_name, damping, fallback_first) as (select max(model_name), 0, false from _own),

_evidence (item_key, base, pull, weight, barred) as (
    select other_key, score, null, null, null from _own
    union all
    select item_key, null, null, null, true from _item
),

_page as materialized (
    select page.*, items.item_key, own.co_rating_count
    from _core.ranked(
        '_evidence', '_ranker', n, genre, min_year, max_year, min_ratings, among, excluding, skip
    ) as page
    join _core.catalog as items on items.item_id = page.item_id
    left join _own as own on own.other_key = items.item_key
),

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
