-- One row: the user in `asked` (key -1 if unknown), the model that recommends to them, and their
-- bias and vector in it. With `given`, those come from the caller's `given_terms`.
create macro _core.asker(asked, given) as table
with named as (
    select
        coalesce(users.user_key, -1) as user_key,
        users.first_rated_in,
        serving.stand_in,
        _core.model_named(serving.models, serving.problems, serving.advice, question.model) as model
    from query_table(asked) as question
    cross join _core.serving as serving
    left join _core.users as users on users.user_id = question.user_id
    where serving.question = 'recommend'
),

served as (
    select
        named.user_key,
        -- User neighbours cannot be found without a refit, so a newer user needs another model.
        if(
            named.model.shape = 'user_neighbors'
            and coalesce(named.first_rated_in > named.model.ratings_revision, true),
            named.stand_in,
            named.model
        ) as model
    from named
)

select served.user_key, served.model, terms.bias, terms.factors
from served
left join query_table(if(given, 'given_terms', '_core.user_terms')) as terms
    on terms.version_id = served.model.version_id and terms.user_key = served.user_key
