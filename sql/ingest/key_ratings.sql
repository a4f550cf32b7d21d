create or replace temp table user_keys as
select rating_users.user_id, users.user_key
from rating_users
join _core.users as users on users.user_id::varchar = rating_users.user_id::varchar;

create or replace temp table item_keys as
select rating_items.item_id, items.item_key
from rating_items
join _core.items as items on items.item_id::varchar = rating_items.item_id::varchar;

create or replace temp view keyed_ratings as
select
    user_keys.user_key,
    item_keys.item_key,
    incoming.value as rating,
    incoming.happened_at as rated_at
from incoming_ratings as incoming
join user_keys using (user_id)
join item_keys using (item_id);
