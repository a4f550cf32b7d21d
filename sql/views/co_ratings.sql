-- Two rows, one each way, per pair of items that had at least settings.co_rating_threshold raters
-- in common at the last refresh or train. co_rated(item) counts any item's pairs live.
create view co_ratings as
select items.item_id, others.item_id as other_item_id, pairs.co_rating_count
from (
    select item_key, other_key, co_rating_count from _core.co_ratings
    union all
    select other_key, item_key, co_rating_count from _core.co_ratings
) as pairs
join _core.items as items on items.item_key = pairs.item_key
join _core.items as others on others.item_key = pairs.other_key
