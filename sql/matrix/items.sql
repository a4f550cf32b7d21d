select item_key as key from _core.items order by item_id
