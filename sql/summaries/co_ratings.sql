-- One row per pair of items with at least $threshold raters in common. DuckDB and Spark both run
-- this file.
--
-- A self-join takes time by the square of each user's ratings, so it serves only the light users.
-- The heavy ones become bits, 1,008 to a row, and one joined row counts up to that many co-ratings.
with counted_items as (select item_key from _core.item_stats where rating_count >= $threshold),

counted as (
    select ratings.user_key, ratings.item_key
    from _core.ratings as ratings
    join counted_items on counted_items.item_key = ratings.item_key
),

-- Bits pay off for a user who has rated more than about a twentieth of these items.
-- They form one partition, which Spark would warn about again and again if it were not named.
heavy_users as (
    select user_key, row_number() over (partition by user_key < 0 order by user_key) as slot
    from counted
    group by user_key
    having count(*) * 20 > (select count(*) from counted_items)
),

light as (
    select counted.user_key, counted.item_key
    from counted
    anti join heavy_users on heavy_users.user_key = counted.user_key
),

-- 16 and 63 share no factor, so each of a block's 1,008 slots has its own word and bit.
heavy as (
    select
        item_key,
        block,
        bit_or(if(word = 0, bit, 0)) as w0, bit_or(if(word = 1, bit, 0)) as w1,
        bit_or(if(word = 2, bit, 0)) as w2, bit_or(if(word = 3, bit, 0)) as w3,
        bit_or(if(word = 4, bit, 0)) as w4, bit_or(if(word = 5, bit, 0)) as w5,
        bit_or(if(word = 6, bit, 0)) as w6, bit_or(if(word = 7, bit, 0)) as w7,
        bit_or(if(word = 8, bit, 0)) as w8, bit_or(if(word = 9, bit, 0)) as w9,
        bit_or(if(word = 10, bit, 0)) as w10, bit_or(if(word = 11, bit, 0)) as w11,
        bit_or(if(word = 12, bit, 0)) as w12, bit_or(if(word = 13, bit, 0)) as w13,
        bit_or(if(word = 14, bit, 0)) as w14, bit_or(if(word = 15, bit, 0)) as w15
    from (
        select
            counted.item_key,
            slot - slot % 1008 as block,
            slot % 16 as word,
            cast(1 as bigint) << cast(slot % 63 as integer) as bit
        from counted
        join heavy_users on heavy_users.user_key = counted.user_key
    ) as placed
    group by item_key, block
),

pairs as (
    select a.item_key, b.item_key as other_key, 1 as raters
    from light as a
    join light as b on a.user_key = b.user_key and a.item_key < b.item_key
    union all
    select
        a.item_key,
        b.item_key,
        cast(0 as smallint)
        + bit_count(a.w0 & b.w0) + bit_count(a.w1 & b.w1)
        + bit_count(a.w2 & b.w2) + bit_count(a.w3 & b.w3)
        + bit_count(a.w4 & b.w4) + bit_count(a.w5 & b.w5)
        + bit_count(a.w6 & b.w6) + bit_count(a.w7 & b.w7)
        + bit_count(a.w8 & b.w8) + bit_count(a.w9 & b.w9)
        + bit_count(a.w10 & b.w10) + bit_count(a.w11 & b.w11)
        + bit_count(a.w12 & b.w12) + bit_count(a.w13 & b.w13)
        + bit_count(a.w14 & b.w14) + bit_count(a.w15 & b.w15)
    from heavy as a
    join heavy as b on a.block = b.block and a.item_key < b.item_key
)

select item_key, other_key, cast(sum(raters) as integer) as co_rating_count
from pairs
group by item_key, other_key
having sum(raters) >= $threshold
order by item_key, other_key
