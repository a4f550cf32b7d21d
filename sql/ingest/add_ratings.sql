insert into _core.ratings
select keyed.*
from keyed_ratings as keyed
anti join contested using (user_key, item_key)
where keyed.rating is not null
order by keyed.user_key, keyed.item_key
