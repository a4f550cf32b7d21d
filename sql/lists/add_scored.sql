insert into all_lists select user_key, rank, item_key, score, $source from new_rows
