-- The rows of an unfiltered `recommend` that the stored list can vouch for. The fallback's rows,
-- and those that it could overtake, move with every publish.
select lists.rank::bigint as rank, items.item_id, items.title, lists.score, lists.source
from _core.users as users
join _core.stored_lists as lists using (user_key)
join _core.catalog as items using (item_key)
where users.user_id = _core.as_user_id($user)
    and users.last_rated_in <= $revision
    and lists.source = $model_name
    and lists.score >= 0
    and lists.rank - $skip between 1 and $n
order by lists.rank
