-- One row per value that describes an item. This is what the content model reads.
create view item_features as
select items.item_id, features.field, features.value
from _core.item_features as features
join _core.items as items using (item_key)
