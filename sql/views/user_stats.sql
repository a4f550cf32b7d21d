-- One row per user who has rated.
create view user_stats as
select users.user_id, stats.rating_count, stats.rating_mean, stats.rating_stddev
from _core.user_stats as stats
join _core.users as users using (user_key)
