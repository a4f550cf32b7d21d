select exists (from _core.co_ratings)
