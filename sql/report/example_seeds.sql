-- Well-known items to build example tastes on, the well-liked first.
select item_id::varchar as item_id, title
from (from _core.catalog where rating_count > 0 order by rating_count desc, id_order limit 100)
cross join _core.overall as overall
order by overall.implicit or rating_mean >= overall.mean desc, rating_count desc, id_order
