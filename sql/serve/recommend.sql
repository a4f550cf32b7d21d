-- The best items for a user, among those that pass the filters. `source` names the model that gave
-- each row: an unknown user, and items that the model cannot score, get 'popular'.
create macro recommend(
    user, n := 10, model := null, genre := null, min_year := null, max_year := null,
    min_ratings := null, among := null, excluding := null, include_seen := false, skip := 0,
    _given := false
) as table
with _asked (user_id, model, filters, include_seen, n, skip) as (
    select
        _core.as_user_id(user),
        model::varchar,
        _core.filters(genre, min_year, max_year, min_ratings, among, excluding),
        include_seen::boolean,
        _core.counted('n', n),
        _core.counted('skip', skip)
),

_scored as (from _core.scored('_asked', _given))

select page.rank, page.item_id, page.title, page.score, page.source
from _core.page('_asked', '_scored') as page
order by page.rank
