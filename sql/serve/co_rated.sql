-- The items that share the most raters with one item, counted exactly from today's ratings.
create macro co_rated(item, n := 10) as table
with _asked (item_text, length) as (select _core.id_text(item), _core.counted('n', n)),

_item as (from _core.item_named('_asked'))

select
    row_number() over (order by shared.co_rating_count desc, items.id_order) as rank,
    items.item_id,
    items.title,
    shared.co_rating_count::double as score,
    'co_rated' as source,
    shared.co_rating_count
from _core.rated_with('_item') as shared
join _core.catalog as items on items.item_key = shared.item_key
cross join _asked as question
qualify rank <= question.length
order by rank
