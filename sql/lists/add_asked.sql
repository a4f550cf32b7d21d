insert into all_lists
select users.user_key, listed.rank, items.item_key, listed.score, listed.source
from (from _core.users where user_key in (from new_rows)) as users
cross join recommend(
    users.user_id, n := $n, model := $model,
    genre := $genre, min_year := $min_year, max_year := $max_year, min_ratings := $min_ratings,
    among := $among::json::varchar[], excluding := $excluding::json::varchar[],
    include_seen := $include_seen, skip := $skip
) as listed
join _core.items as items on items.item_id = listed.item_id
