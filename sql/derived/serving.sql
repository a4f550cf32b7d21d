-- One row per question, so that a macro finds its model without a join. The key '' is the default.
create or replace table _core.serving as
with questions (question, advice) as (
    values
        ('recommend', 'Run `recdb refresh` to fit the models.'),
        ('recommend_for', 'Run `recdb refresh`, or `recdb train item_knn`.'),
        ('similar_items', 'Run `recdb refresh`, or `recdb train item_knn`.'),
        ('similar_users', 'Run `recdb refresh`, or `recdb train user_knn`.'),
        ('predict', 'With ratings on a scale, `recdb refresh` or `recdb train svd` fits one.')
),

usable as (
    select
        offers.question,
        offers.preference,
        unnest(if(offers.preference = 1, [offers.model_name, ''], [offers.model_name])) as name,
        served as model,
        -- For users newer than the model, one that needs only their history; for items, their text.
        case offers.question
            when 'recommend' then served.shape in ('item_neighbors', 'factors')
            when 'similar_items' then versions.reads_item_text
        end as can_stand_in
    from _core.offers as offers
    join _core.served as served on served.model_name = offers.model_name
    join _core.versions as versions on versions.version_id = served.version_id
    where offers.problem is null
),

answers as (
    select
        question,
        map_from_entries(list((name, model))) as models,
        arg_min(model, preference) filter (can_stand_in) as stand_in,
        string_agg(nullif(name, ''), ', ' order by name) as names
    from usable
    group by question
),

refusals as (
    select question, map_from_entries(list((model_name, problem))) as problems
    from _core.offers
    where problem is not null
    group by question
)

select
    question,
    answers.models,
    answers.stand_in,
    refusals.problems,
    coalesce('Choose from: ' || answers.names || '.', questions.advice) as advice
from questions
left join answers using (question)
left join refusals using (question)
