-- An item that a filter took out is not recommended either.
delete from study.items where item_key not in (select item_key from study.pool)
