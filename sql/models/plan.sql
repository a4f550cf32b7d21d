-- One row per model that was ever set up, with what a refresh needs to decide on it.
select
    models.model_name as name,
    models.algorithm,
    models.settings,
    models.dropped,
    models.held,
    models.setback,
    models.problem,
    _core.is_stale(models, active, dataset) as stale,
    coalesce(models.tried_revision = dataset.ratings_revision + dataset.items_revision, false)
        as tried,
    -- A version with other settings is another model, and is not expected to agree with a refit.
    if(
        active.algorithm = models.algorithm and active.settings = models.settings,
        active.version_id,
        null
    ) as comparable_version
from _core.models as models
cross join _core.dataset as dataset
left join _core.versions as active on active.version_id = models.active_version
order by models.model_name
