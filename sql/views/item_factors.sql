-- One row per factor model and item that it knows.
create view item_factors as
select served.model_name, items.item_id, terms.factors, terms.bias
from _core.item_factors as terms
join _core.served as served using (version_id)
join _core.items as items using (item_key)
