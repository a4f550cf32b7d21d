-- One row per column of the items, the users and the ratings' times. An empty list is missing too.
with filled as (
    select 'items' as relation, (select count(*) from _core.items) as total, *
    from (select count(nullif(columns(* exclude (item_id))::varchar, '[]')) from main.items)
    unpivot (present for name in (columns(*)))
    union all
    select 'users', (select count(*) from _core.users), *
    from (select count(nullif(columns(*)::varchar, '[]')) from main.users)
    unpivot (present for name in (columns(*)))
    where name != 'user_id'
    union all
    select 'ratings', $ratings, 'rated_at', $timed
)

select relation || '.' || name as name, total - present as missing, total
from filled
where total > 0
order by missing / total desc, name
