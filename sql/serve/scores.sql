-- Every item that a user has not rated, with its score, to join with your own tables before a limit.
create macro scores(user, model := null, _given := false) as table
with _asked (user_id, model, filters, include_seen) as (
    select
        _core.as_user_id(user),
        model::varchar,
        _core.filters(null, null, null, null, null, null),
        false
)

select
    row_number() over (order by scored.score desc, scored.id_order) as rank,
    scored.item_id,
    scored.title,
    scored.score,
    scored.source
from _core.scored('_asked', _given) as scored
order by rank
