-- For each question, the row that a model's name leads to: a version with its numbers, or a
-- problem. The name '' asks for the default. One row takes every name that is not in its list.
create or replace table _core.serving as
with questions (question, advice) as (
    values
        ('recommend', 'Run `recdb refresh` to fit the models.'),
        ('recommend_for', 'Run `recdb refresh`, or `recdb train item_knn`.'),
        ('similar_items', 'Run `recdb refresh`, or `recdb train item_knn`.'),
        ('similar_users', 'Run `recdb train user_knn` or `recdb train ials`.'),
        ('predict', 'With ratings on a scale, `recdb refresh` or `recdb train svd` fits one.')
),

usable as (
    select
        offers.question,
        offers.preference,
        if(offers.preference = 1, [served.model_name, ''], [served.model_name]) as names,
        served.*
    from _core.offers as offers
    join _core.served as served using (model_name)
    where offers.problem is null
),

choices as (
    select
        questions.question,
        coalesce(
            'Choose from: ' || string_agg(usable.model_name, ', ' order by usable.model_name) || '.',
            questions.advice
        ) as advice
    from questions
    left join usable using (question)
    group by questions.question, questions.advice
),

refusals as (
    select question, [model_name] as names, 'The model ''' || model_name || ''' ' || problem as why
    from _core.offers
    where problem is not null
    union all
    select question, [''], 'No model can answer this yet.'
    from questions
    where question not in (select question from usable)
),

-- User neighbours cannot be found without a refit, so users who are newer than such a model get
-- the best one that can follow a history.
stand_in as (
    from usable
    where question = 'recommend' and shape in ('item_neighbors', 'factors')
    order by preference
    limit 1
),

outgrown as (
    select usable.names, usable.ratings_revision
    from usable, stand_in
    where usable.question = 'recommend' and usable.shape = 'user_neighbors'
),

answers as (
    select usable.*, outgrown.ratings_revision as newest_user
    from usable
    left join outgrown on outgrown.names = usable.names and usable.question = 'recommend'
    union all by name
    select stand_in.* replace (outgrown.names as names), outgrown.ratings_revision + 1 as oldest_user
    from stand_in, outgrown
    union all by name
    select question, names, why || ' ' || advice as problem from refusals join choices using (question)
)

select
    * exclude (preference, oldest_user, newest_user),
    -- Users by their `first_rated_in`.
    coalesce(oldest_user, 0) as oldest_user,
    coalesce(newest_user, 9223372036854775807) as newest_user,
    true as takes_listed
from answers
union all by name
select
    question,
    flatten(list(names)) as names,
    'Unknown model ''{name}''. ' || advice as problem,
    0 as oldest_user,
    9223372036854775807 as newest_user,
    false as takes_listed
from answers
join choices using (question)
group by question, advice
