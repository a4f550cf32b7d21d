-- Null keeps a setting as it is.
update _core.state
set
    min_co_ratings = coalesce($min_co_ratings, min_co_ratings),
    max_co_rated_items = coalesce($max_co_rated_items, max_co_rated_items),
    co_ratings_revision = null
where min_co_ratings != $min_co_ratings or max_co_rated_items != $max_co_rated_items;

update _core.state
set stored_list_length = $stored_list_length, lists_revision = null
where stored_list_length != $stored_list_length
