-- The model that would answer, and the one that stands in for it with newer users.
select
    first(chosen) filter (oldest_user = 0) as model,
    first(chosen) filter (oldest_user > 0) as stand_in
from (
    select {'model_name': model_name, 'version_id': version_id, 'shape': shape} as chosen, oldest_user
    from _core.model_named($question, $model)
)
