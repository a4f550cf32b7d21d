select
    rating_count as ratings_before,
    (select coalesce(sum(rating_count), 0)::bigint from _core.item_stats) as ratings_now
from _core.versions
where version_id = $version
