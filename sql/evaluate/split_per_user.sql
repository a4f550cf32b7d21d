-- The share is rounded up, as in scikit-learn, but every user keeps a rating to train on.
select
    * exclude (draw),
    (
        row_number() over (partition by user_key order by draw)
        <= least(ceil(round($share * count(*) over own, 6)), count(*) over own - 1)
    )::integer as fold
from drawn
window own as (partition by user_key)
