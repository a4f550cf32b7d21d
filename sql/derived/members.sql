-- One row per user who has rated, with what scoring must know before it reads their history.
create or replace table _core.members as
select users.user_id, users.user_key, users.first_rated_in, stats.rating_count, stats.rating_max
from _core.users as users
join _core.user_stats as stats using (user_key)
order by users.user_id
