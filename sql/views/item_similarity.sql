-- One row per item-neighbour model, item and neighbour of that item.
create view item_similarity as
select
    served.model_name,
    items.item_id,
    others.item_id as other_item_id,
    links.weight::double as similarity,
    links.co_rating_count
from _core.item_links as links
join _core.served as served using (version_id)
join _core.items as items
    on items.item_key = case when served.per_candidate then links.to_key else links.from_key end
join _core.items as others
    on others.item_key = case when served.per_candidate then links.from_key else links.to_key end
