truncate _core.item_stats;
insert into _core.item_stats from new_rows order by item_key
