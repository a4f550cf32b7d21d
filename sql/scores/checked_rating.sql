-- The rating, or an error if `load` would not take it. `overall` is the row of that table.
create macro _core.checked_rating(user_id, item_id, rating, overall) as
coalesce(
    error('recdb: Item ' || coalesce(item_id, 'null') || ': ' || _core.rating_problem(
        user_id, item_id, rating, overall.scale_low, overall.scale_high, overall.implicit
    ) || '.'),
    rating
)
