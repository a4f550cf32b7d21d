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
    on items.item_key = if(served.per_candidate, links.to_key, links.from_key)
join _core.items as others
    on others.item_key = if(served.per_candidate, links.from_key, links.to_key)
