-- The items that share the most raters with one item, counted exactly from today's ratings.
create macro co_rated(item, n := 10) as table
with _asked (item_text, n, skip) as (select _core.id_text(item), _core.counted('n', n), 0),

_item as (from _core.item_named('_asked')),

_counted as (
    select items.id_order, items.item_id, items.title, shared.co_rating_count as score
    from _core.rated_with('_item') as shared
    join _core.catalog as items on items.item_key = shared.item_key
)

select
    page.rank,
    page.item_id,
    page.title,
    page.score::double as score,
    'co_rated' as source,
    page.score as co_rating_count
from _core.page('_asked', '_counted') as page
order by page.rank
