-- Every user keeps a rating to train on.
select
    * exclude (draw),
    (
        row_number() over (partition by user_key order by rated_at desc nulls last, draw)
        <= least($last, count(*) over (partition by user_key) - 1)
    )::integer as fold
from drawn
