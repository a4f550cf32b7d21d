-- The best items for a user, among those that pass the filters. `source` names the model that gave
-- each row: an unknown user, and items that the model cannot score, get 'popular'.
create macro recommend(
    user, n := 10, model := null, genre := null, min_year := null, max_year := null,
    min_ratings := null, among := null, excluding := null, include_seen := false, skip := 0,
    _given := false
) as table
with _asker as materialized (from _core.asker(user, model, _given)),

_history as materialized (from _core.history_of('_asker', _given)),

_evidence as (
    select item_key, base, pull, weight, null as barred
    from _core.evidence('_asker', '_history', model)
    union all
    select _key, null, null, null, true
    from (select item_key from _history) as _seen (_key)
    where include_seen is not true
)

from _core.ranked(
    '_evidence', '_asker', n, genre, min_year, max_year, min_ratings, among, excluding, skip
)
