-- Users whom the fold has never seen all get one list.
insert into all_lists
select users.user_key, listed.rank, items.item_key, listed.score, listed.source
from recommend(null, n := $k, model := $model) as listed
join _core.items as items on items.item_id = listed.item_id
join judged_users as users on users.cold
