-- The model that would answer, and the one that stands in for it.
select _core.model_named(models, problems, advice, $model::varchar) as model, stand_in
from _core.serving
where question = $question
