alter table _core.items alter item_id type varchar
