-- How the data has moved since a version was fitted.
select
    least(versions.rating_count, now.rating_count)
    / greatest(versions.rating_count, now.rating_count, 1) as shared,
    means.agreement,
    means.items
from _core.versions as versions,
    (select coalesce(sum(rating_count), 0) as rating_count from _core.item_stats) as now,
    (
        select corr(earlier.rating_mean, stats.rating_mean) as agreement, count(*) as items
        from (
            select unnest(item_means, recursive := true)
            from _core.versions
            where version_id = $version
        ) as earlier
        join _core.items as items on items.item_id::varchar = earlier.item_id
        join _core.item_stats as stats on stats.item_key = items.item_key
    ) as means
where versions.version_id = $version
