-- The users most like one user.
create macro similar_users(user, n := 10, model := null, _given := false) as table
with _asked (user_text, length) as (select _core.id_text(user), _core.counted('n', n)),

_chosen as (from _core.model_named('similar_users', model)),

_subject as materialized (
    select
        case
            when member.user_key is not null or _given then member.user_key
            else error(concat('recdb: No user ''', question.user_text, ''' has ratings to compare.'))
        end as user_key,
        chosen.version_id
    from _asked as question
    cross join _chosen as chosen
    left join query_table(case when _given then 'given_members' else '_core.members' end) as member
        on member.user_id = _core.as_user_id(question.user_text)
),

_alike as (
    select links.from_key as user_key, links.weight::double as score
    from _subject as subject
    join _core.user_links as links
        on links.version_id = subject.version_id and links.to_key = subject.user_key
    union all
    select other.user_key, _core.cosine(own.factors, other.factors)
    from _subject as subject
    join query_table(case when _given then 'given_terms' else '_core.user_terms' end) as own
        on own.version_id = subject.version_id and own.user_key = subject.user_key
    join _core.user_terms as other
        on other.version_id = own.version_id and other.user_key != own.user_key
    where own.factors is not null
)

select
    row_number() over (order by alike.score desc, users.user_id) as rank,
    users.user_id,
    alike.score
from _alike as alike
join _core.users as users on users.user_key = alike.user_key
cross join _asked as question
where alike.score is not null
qualify rank <= question.length
order by rank
