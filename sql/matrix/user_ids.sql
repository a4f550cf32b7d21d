select user_id as id from _core.users semi join _core.user_stats using (user_key) order by id
