update _core.state
set
    co_rating_threshold = $threshold,
    co_ratings_revision = (select ratings_revision from _core.dataset)
