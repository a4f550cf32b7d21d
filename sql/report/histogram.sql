-- One row per bin of the $measure that holds anything. Bin n starts at n × $width or, if
-- $logarithmic, at 2 to that power. The $highest value closes the last bin and opens no new one.
with measured as (
    select rating as value from _core.ratings where $measure = 'rating'
    union all
    select rating_count from _core.item_stats where $measure = 'item_count'
    union all
    select rating_mean from _core.item_stats where $measure = 'item_mean'
)

select
    -- The nudge keeps 3.0 / 0.2, which is 14.999…, in bin 15.
    least(
        floor(if($logarithmic, log2(value), value) / $width + 1e-9),
        ceil($highest::double / $width - 1e-9) - 1
    ) as bin,
    count(*) as amount
from measured
group by bin
order by bin
