create or replace temp table rating_users as
select user_id, count(value) > 0 as rates
from incoming_ratings
group by user_id;

create or replace temp table rating_items as
select item_id, count(value) > 0 as rated
from incoming_ratings
group by item_id;

-- Taking a rating back makes no user and no item.
insert into arriving_ids
select 'user', user_id::varchar from rating_users where rates
union all
select 'item', item_id::varchar from rating_items where rated;
