-- What a user has rated, best first.
create macro history(user) as table
with _asked (user_id) as (select _core.as_user_id(user))

select items.item_id, items.title, rated.rating, rated.rated_at
from _asked as question
join _core.users as users on users.user_id = question.user_id
join _core.ratings as rated on rated.user_key = users.user_key
join _core.items as items on items.item_key = rated.item_key
order by rated.rating desc, items.item_id
