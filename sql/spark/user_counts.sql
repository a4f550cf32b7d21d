select user_key as key, rating_count from _core.user_stats
