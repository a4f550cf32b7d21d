-- One row per pair of items with at least $threshold raters in common.
-- Each row of `raters` stands for 63 users, one a bit, so a join row counts up to 63 co-ratings.
with raters as (
    select
        ratings.item_key,
        ratings.user_key - ratings.user_key % 63 as block,
        bit_or(cast(1 as bigint) << (ratings.user_key % 63)) as users
    from _core.ratings as ratings
    join _core.item_stats as stats on stats.item_key = ratings.item_key
    where stats.rating_count >= $threshold
    group by 1, 2
)

select
    one.item_key,
    other.item_key as other_key,
    cast(sum(bit_count(one.users & other.users)) as integer) as co_rating_count
from raters as one
join raters as other on one.block = other.block and one.item_key < other.item_key
group by 1, 2
having sum(bit_count(one.users & other.users)) >= $threshold
order by 1, 2
