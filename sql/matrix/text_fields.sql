select distinct field from _core.item_features order by field
