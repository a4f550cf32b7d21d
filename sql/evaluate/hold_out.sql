-- What the fold is tested on. It stays out of the fold's database, which is all that a fit reads.
-- Users fall into buckets, the same in every fold, and the bootstrap draws whole buckets.
create temp table tested_users as
select
    user_key,
    user_id,
    row_number() over (order by draw) as place,
    (place % $buckets)::integer as bucket,
    user_key not in (select user_key from _core.users) as cold
from study.users
semi join (from query_table($ratings) where fold > 0) using (user_key)
qualify place <= coalesce($max_users, place);

create temp table held_out as
select user_key, item_key, rating, rating >= $relevant as relevant
from query_table($ratings)
semi join tested_users using (user_key)
where fold = $fold;

-- The users whose lists can be judged, and whether they count toward the main figures.
create temp table judged_users as
select users.*, liked.relevant_count, $include_cold or not users.cold as counted
from tested_users as users
join (
    select user_key, count(*) as relevant_count from held_out where relevant group by user_key
) as liked using (user_key)
