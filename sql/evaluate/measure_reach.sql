-- How far beyond the best-known items the lists go, and how much of them the fallback filled.
insert into study.terms
with listed as (
    select users.user_key, users.bucket, lists.item_key, lists.source, items.rating_count
    from all_lists as lists
    join judged_users as users using (user_key)
    join _core.catalog as items using (item_key)
    where users.counted
),

by_user as (
    select
        bucket,
        avg(log2((select count(*) from _core.users) / greatest(rating_count, 1))) as novelty,
        avg((source != $model)::integer) as fallback
    from listed
    group by user_key, bucket
)

select $model, $fold, metric, bucket, sum(amount), count(*)
from by_user
unpivot (amount for metric in (novelty, fallback))
group by metric, bucket
union all
-- Coverage belongs to no user, so it has no bucket and no interval.
select $model, $fold, 'coverage', null, count(distinct item_key), (select count(*) from _core.items)
from listed
having exists (from judged_users where counted)
