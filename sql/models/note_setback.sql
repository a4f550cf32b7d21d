update _core.models
set
    setback = $setback,
    problem = $problem,
    tried_revision = (select ratings_revision + items_revision from _core.dataset)
where model_name = $name
