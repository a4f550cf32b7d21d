-- One row per model that refresh keeps up to date.
create view models as
select
    models.model_name,
    models.algorithm,
    models.active_version as version,
    array(
        select offers.question
        from _core.offers as offers
        where offers.model_name = models.model_name
            and offers.preference = 1
            and offers.question != 'recommend_for'
        order by offers.question
    ) as default_for,
    _core.is_stale(models, active, dataset) as stale,
    models.held,
    active.fitted_at,
    active.fit_seconds,
    coalesce(active.full_settings, models.settings) as settings,
    active.details,
    (active.parameters ->> 'global_mean')::double as global_mean,
    (
        select max(earlier.version_id)
        from _core.versions as earlier
        where earlier.model_name = models.model_name and earlier.version_id < models.active_version
    ) as previous_version,
    models.problem
from _core.models as models
cross join _core.dataset as dataset
left join _core.versions as active on active.version_id = models.active_version
where not models.dropped
    and not (models.standard and active.version_id is null and models.setback is not distinct from 'skipped')
order by models.model_name
