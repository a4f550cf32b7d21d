-- One row per user who has rated. DuckDB and Spark both run this file.
select
    user_key,
    count(*) as rating_count,
    avg(rating) as rating_mean,
    stddev_samp(rating) as rating_stddev,
    max(rating) as rating_max
from _core.ratings
group by user_key
order by user_key
