-- The lists from the arrays, and those that were asked for one by one.
create or replace temp view named_lists as
select
    users.user_id,
    lists.rank::bigint as rank,
    items.item_id,
    items.title,
    lists.score,
    lists.source
from all_lists as lists
join _core.users as users using (user_key)
join _core.items as items using (item_key)
union all
select asked.user_id, asked.rank, items.item_id, items.title, asked.score, asked.source
from asked_lists as asked
join _core.items as items on items.item_id = _core.as_item_id(asked.item_id)
order by user_id, rank
