select
    models.model_name,
    models.version,
    case
        when models.held then 'held'
        when models.version is null then 'not fitted'
        when models.stale then 'stale'
        else 'fresh'
    end as state,
    models.fitted_at,
    (select coalesce(sum(rating_count), 0)::bigint from _core.item_stats) - versions.rating_count
        as net_new_ratings,
    models.problem
from main.models as models
left join _core.versions as versions on versions.version_id = models.version
order by models.model_name
