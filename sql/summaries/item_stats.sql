-- One row per rated item. DuckDB and Spark both run this file.
select
    item_key,
    count(*) as rating_count,
    avg(rating) as rating_mean,
    stddev_samp(rating) as rating_stddev
from _core.ratings
group by item_key
order by item_key
