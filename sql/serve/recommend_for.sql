-- The best items for a visitor with no account, from a history such as [{item_id: 1, rating: 5}].
create macro recommend_for(
    history, n := 10, model := null, genre := null, min_year := null, max_year := null,
    min_ratings := null, among := null, excluding := null, include_seen := false, skip := 0
) as table
with _visitor (ratings) as (select history::struct(item_id varchar, rating double)[]),

_visitor_model as (
    select model_name from _core.model_named('recommend_for', model) where version_id > 0
),

given_ratings as materialized (
    select -1 as user_key, items.item_key, arg_max(checked.rating, checked.place) as rating
    from (
        select entry.place, entry.rated.item_id, _core.checked_rating(entry.rated, overall) as rating
        from (
            select unnest(ratings) as rated, generate_subscripts(ratings, 1) as place from _visitor
        ) as entry, _core.overall as overall
    ) as checked
    join _core.items as items on items.item_id = _core.as_item_id(_core.listed_id(checked.item_id))
    group by items.item_key
),

given_members as (from _core.given_member('given_ratings')),

given_terms as (from _core.baseline_terms('given_ratings'))

from recommend(
    0, n := n, model := (from _visitor_model), genre := genre, min_year := min_year,
    max_year := max_year, min_ratings := min_ratings, among := among, excluding := excluding,
    include_seen := include_seen, skip := skip, _given := true
)
