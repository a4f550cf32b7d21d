-- Set the incoming ratings against the stored ones and the removals.
create or replace temp table user_keys as
select rating_users.user_id, users.user_key, rating_users.rating_count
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

-- One row per pair that is not simply new. An empty time is the oldest; a tie goes to the newcomer.
create or replace temp table contested as
select
    keyed.*,
    stored.rated_at as stored_at,
    case
        when keyed.rating is null then 'removed'
        when keyed.rating = stored.rating and keyed.rated_at is not distinct from stored.rated_at
            then 'unchanged'
        when $always_win
            or coalesce(keyed.rated_at, '-infinity') >= coalesce(stored.rated_at, '-infinity')
            then 'updated'
        else 'outdated'
    end as outcome
from keyed_ratings as keyed
join _core.ratings as stored using (user_key, item_key)
where $has_ratings;

insert into contested
select keyed.*, null, 'outdated'
from keyed_ratings as keyed
join _core.removals as removals using (user_key, item_key)
where not $always_win and coalesce(keyed.rated_at, '-infinity') < removals.removed_at;

select outcome, count(*) from contested group by outcome;
