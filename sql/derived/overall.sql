-- One row: the mean of all ratings, and the scale that predictions are clipped to.
create or replace table _core.overall as
select
    (select sum(rating_mean * rating_count) / sum(rating_count) from _core.item_stats) as mean,
    implicit,
    scale_low,
    scale_high
from _core.dataset
