-- One row per tag that a user gave an item.
create view tags as
select users.user_id, items.item_id, tags.tag, tags.tagged_at
from _core.tags as tags
join _core.items as items using (item_key)
left join _core.users as users using (user_key)
