-- One row per user and item that they rated.
create view ratings as
select users.user_id, items.item_id, ratings.rating, ratings.rated_at
from _core.ratings as ratings
join _core.users as users using (user_key)
join _core.items as items using (item_key)
