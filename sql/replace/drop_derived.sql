truncate _core.co_ratings;
truncate _core.stored_lists;
update _core.state
set co_rating_threshold = null, co_ratings_revision = null, lists_version = null
