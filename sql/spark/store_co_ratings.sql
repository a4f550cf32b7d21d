truncate _core.co_ratings;
insert into _core.co_ratings from new_rows order by item_key, other_key
