select item_key as key, rating_count from _core.item_stats
