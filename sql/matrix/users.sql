-- The users with ratings that changed after a revision, in the order of their ids.
select users.user_key as key
from _core.users as users
semi join _core.user_stats using (user_key)
where users.last_rated_in > $changed_since
order by users.user_id
