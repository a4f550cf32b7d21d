-- One less the mean cosine of two items in a list. The cosines of all pairs add up to the squared
-- length of the sum of the items' vectors, less each vector's own, which saves listing the pairs.
insert into study.terms
with users as (
    select user_key, bucket, length
    from judged_users
    join (select user_key, count(*) as length from all_lists group by user_key) using (user_key)
    where counted and length > 1
    qualify row_number() over (order by place) <= coalesce($most_lists, place)
),

by_trait as (
    select user_key, sum(weight) * sum(weight) - sum(weight * weight) as likeness
    from all_lists
    semi join users using (user_key)
    join traits using (item_key)
    group by user_key, trait
),

by_user as (
    select bucket, 1 - coalesce(sum(likeness), 0) / (length * (length - 1)) as diversity
    from users
    left join by_trait using (user_key)
    group by user_key, bucket, length
)

select $model, $fold, 'diversity', bucket, sum(diversity), count(*) from by_user group by bucket
