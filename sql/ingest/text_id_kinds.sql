-- The kinds of id that are stored as integers, and are about to get one that is not.
with stored as (
    select 'user' as subject, typeof(any_value(user_id)) as type, count(*) as count from _core.users
    union all
    select 'item', typeof(any_value(item_id)), count(*) from _core.items
)

select
    subject,
    min(id) filter (_core.plain_integer(id) is null) as example,
    any_value(stored.count) > 0 or count(_core.plain_integer(id)) > 0 as among_integers
from arriving_ids
join stored using (subject)
where stored.type = 'BIGINT'
group by subject
having example is not null
