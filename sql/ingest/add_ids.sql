-- Give each new user and item the next key, in the order of their ids.
create or replace temp table new_ids as
select
    subject,
    id,
    row_number() over (partition by subject order by _core.plain_integer(id), id) - 1 as number
from (
    from arriving_ids
    except
    (
        select 'user', user_id::varchar from _core.users
        union all
        select 'item', item_id::varchar from _core.items
    )
);

insert into _core.users (user_key, user_id)
select dataset.next_user_key + new_ids.number, new_ids.id
from new_ids, _core.dataset as dataset
where new_ids.subject = 'user'
order by new_ids.number;

insert into _core.items (item_key, item_id, tmdb_id)
select
    dataset.next_item_key + new_ids.number,
    new_ids.id,
    case when dataset.tmdb_ids then _core.plain_integer(new_ids.id) end
from new_ids, _core.dataset as dataset
where new_ids.subject = 'item'
order by new_ids.number;

create or replace temp table new_counts as
select count(*) filter (subject = 'user') as users, count(*) filter (subject = 'item') as items
from new_ids;

update _core.dataset
set
    next_user_key = next_user_key + new_counts.users,
    next_item_key = next_item_key + new_counts.items,
    items_revision = items_revision + sign(new_counts.items)
from new_counts;

from new_counts;
