update _core.models
set
    active_version = (select next_version_id from _core.state),
    setback = null,
    problem = null,
    tried_revision = null
where model_name = $name;

insert into _core.versions by name
select
    models.active_version as version_id,
    models.model_name,
    models.algorithm,
    models.settings,
    $full_settings as full_settings,
    $shape as shape,
    $parameters as parameters,
    $details as details,
    $reads_item_text as reads_item_text,
    _core.utc_now() as fitted_at,
    $fit_seconds as fit_seconds,
    (select coalesce(sum(rating_count), 0) from _core.item_stats) as rating_count,
    array(
        select (items.item_id::varchar, stats.rating_mean)
        from _core.item_stats as stats
        join _core.items as items using (item_key)
        where not dataset.implicit
        order by stats.rating_count desc, item_key
        limit 500
    ) as item_means,
    dataset.ratings_revision,
    dataset.items_revision,
    -- A neighbour model's user biases are left to the catch-up that every job ends with.
    if($shape in ('factors', 'ranking'), dataset.ratings_revision, 0) as folded_revision
from _core.models as models, _core.dataset as dataset
where models.model_name = $name;

update _core.state set next_version_id = next_version_id + 1 returning next_version_id - 1
