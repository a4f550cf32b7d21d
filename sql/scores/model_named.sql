-- The row of `serving` for a question and a model's name, or the default for null. Its `version_id`
-- raises the error if that model cannot answer. A stand-in for newer users is a second row.
create macro _core.model_named(for_question, name) as table
select
    serving.* replace (
        coalesce(
            serving.version_id, error('recdb: ' || replace(serving.problem, '{name}', asked.text))
        ) as version_id
    )
from (select coalesce(name::varchar, '')) as asked (text)
cross join _core.serving as serving
where serving.question = for_question
    and list_contains(serving.names, asked.text) = serving.takes_listed
