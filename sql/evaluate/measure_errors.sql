-- One of `parts` equal shares of the users at a time, to bound the memory that `predict` takes.
-- In a table, so that the planner knows how many pairs there are.
create or replace temp table pairs as
select users.bucket, users.user_id, items.item_id, held_out.rating
from held_out
join tested_users as users using (user_key)
join study.items as items using (item_key)
where users.bucket % $parts = $part;

insert into study.terms
with errors as (
    select bucket, predict(pairs.user_id, pairs.item_id, model := $model) - rating as miss
    from pairs
)

select
    $model,
    $fold,
    unnest(['rmse', 'mae']),
    bucket,
    unnest([sum(miss * miss), sum(abs(miss))]),
    count(*)
from errors
group by bucket
