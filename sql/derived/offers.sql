-- One row per question and model: why it cannot answer, or how much it is preferred (1 is most).
create or replace table _core.offers as
with questions (question, favorites) as (
    values
        ('recommend', ['hybrid', 'ease', 'item_knn', 'ials', 'also_rated', 'svd']),
        ('recommend_for', ['hybrid', 'ease', 'item_knn', 'also_rated', 'content']),
        ('similar_items', ['item_knn', 'content', 'also_rated', 'svd']),
        ('similar_users', ['svd', 'user_knn', 'ials']),
        ('predict', ['svd', 'bayesian_mf', 'als', 'item_knn'])
),

pairs as (
    select
        questions.question,
        models.model_name,
        case
            when served.shape is null
                then 'has not been fitted. ' || coalesce(models.problem, 'Run `recdb refresh`.')
            when questions.question = 'predict' and not served.estimates_ratings
                then 'ranks items, but cannot estimate a rating.'
            when questions.question = 'recommend_for' and served.shape = 'factors'
                then 'needs Python or the command line to fold a visitor in.'
            when questions.question = 'recommend_for' and served.shape = 'user_neighbors'
                then 'knows only stored users.'
            when questions.question = 'similar_items' and served.shape in ('ranking', 'user_neighbors')
                then 'does not compare items.'
            when questions.question = 'similar_users' and served.shape in ('ranking', 'item_neighbors')
                then 'does not compare users.'
        end as problem,
        (
            chosen.model_name is null,
            list_position(questions.favorites, models.model_name),
            served.shape = 'ranking',
            list_position(questions.favorites, models.algorithm),
            models.model_name
        ) as precedence
    from questions
    cross join _core.models as models
    left join _core.served as served on served.model_name = models.model_name
    left join _core.default_models as chosen
        on chosen.model_name = models.model_name
        and chosen.question = replace(questions.question, 'recommend_for', 'recommend')
    where not models.dropped
)

select
    question,
    model_name,
    problem,
    if(
        problem is null,
        row_number() over (partition by question, problem order by precedence),
        null
    ) as preference
from pairs
