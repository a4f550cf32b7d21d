-- One row per rated item.
create view item_stats as
select items.item_id, stats.rating_count, stats.rating_mean, stats.rating_stddev
from _core.item_stats as stats
join _core.items as items using (item_key)
