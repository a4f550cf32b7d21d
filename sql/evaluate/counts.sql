select
    (select count(*) from _core.ratings) as training_ratings,
    (select count(*) from _core.users) as training_users,
    (select count(*) from _core.item_stats) as training_items,
    count(*) as test_ratings,
    count(distinct user_key) as test_users,
    (select count(*) from judged_users where counted) as judged_users,
    count(distinct user_key) filter (users.cold) as cold_users,
    count(*) filter (users.cold) as cold_user_ratings,
    count(distinct item_key) filter (stats.rating_count is null) as cold_items,
    count(*) filter (stats.rating_count is null) as cold_item_ratings
from held_out
join tested_users as users using (user_key)
left join _core.item_stats as stats using (item_key)
