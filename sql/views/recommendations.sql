-- Every user's top list from the default model at the last refresh, less what they have rated since.
create view recommendations as
select users.user_id, lists.rank::bigint as rank, items.item_id, lists.score, lists.source
from _core.stored_lists as lists
join _core.users as users using (user_key)
join _core.items as items using (item_key)
