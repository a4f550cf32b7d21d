select user_key, item_key, rating::float as rating, coalesce(epoch(rated_at), '-inf') as time
from _core.ratings
where $changed_since = 0
    or user_key in (select user_key from _core.users where last_rated_in > $changed_since)
