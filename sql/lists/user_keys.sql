select user_id::varchar as user_id, user_key
from _core.users
semi join _core.user_stats using (user_key)
