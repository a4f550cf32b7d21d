create temp table old_dataset as from _core.dataset;
create temp table old_users as select user_key, user_id::varchar as id from _core.users;
create temp table old_items as select item_key, item_id::varchar as id, title from _core.items;
create temp table old_pairs as
from (select user_key, item_key from _core.ratings) using sample reservoir(10000) repeatable (1)
