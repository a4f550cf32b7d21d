with ranker (model_name, damping, fallback_first) as (select null, 0, false),

evidence (item_key, base, pull, weight, barred) as (select 0, 0, 0, 0, false where false)

select items.item_key as key
from _core.ranked(
    'evidence', 'ranker', 999999, $genre, $min_year, $max_year, $min_ratings,
    $among::json::varchar[], $excluding::json::varchar[], 0
)
join _core.items as items using (item_id)
