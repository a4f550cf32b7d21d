-- The ratings to split, each with a random number that only its ids, the seed and `round` decide.
select
    ratings.* exclude (fold),
    hash(xor(xor(users.draw, items.draw), $round::ubigint)) as draw
from study.pool as ratings
join study.users as users using (user_key)
join study.items as items using (item_key)
where ratings.fold != 1
