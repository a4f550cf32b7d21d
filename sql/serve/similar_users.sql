-- The users most like one user.
create macro similar_users(user, n := 10, model := null, _given := false) as table
with _asked (user_text, model, n, skip) as (
    select _core.id_text(user), model::varchar, _core.counted('n', n), 0
),

_subject as materialized (
    select
        coalesce(users.user_key, if(_given, -1, error(concat(
            'recdb: Unknown user ''', question.user_text, '''. The view `users` lists them.'
        )))) as user_key,
        _core.model_named(
            serving.models, serving.problems, serving.advice, question.model
        ).version_id as version_id
    from _asked as question
    cross join _core.serving as serving
    left join _core.users as users on users.user_id = _core.as_user_id(question.user_text)
    where serving.question = 'similar_users'
),

_alike as (
    select links.from_key as user_key, links.weight::double as score
    from _subject as subject
    join _core.user_links as links
        on links.version_id = subject.version_id and links.to_key = subject.user_key
    union all
    select other.user_key, _core.cosine(own.factors, other.factors)
    from _subject as subject
    join query_table(if(_given, 'given_terms', '_core.user_terms')) as own
        on own.version_id = subject.version_id and own.user_key = subject.user_key
    join _core.user_terms as other
        on other.version_id = own.version_id and other.user_key != own.user_key
    where own.factors is not null
),

_named as (
    select users.user_id as id_order, alike.score
    from _alike as alike
    join _core.users as users on users.user_key = alike.user_key
    where alike.score is not null
)

select page.rank, page.id_order as user_id, page.score
from _core.page('_asked', '_named') as page
order by page.rank
