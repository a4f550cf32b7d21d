select
    users.user_key,
    exists (from _core.ratings as ratings where ratings.user_key = users.user_key) as has_ratings,
    exists (from _core.tags as tags where tags.user_key = users.user_key) as has_tags
from _core.users as users
where users.user_id::varchar = $user_id
