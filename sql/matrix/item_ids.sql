select item_id as id from _core.items order by id
