-- A visitor's rating, or an error if `load` would not take it. `overall` is the row of that table.
create macro _core.checked_rating(rated, overall) as
coalesce(
    error('recdb: Item ' || coalesce(rated.item_id, 'null') || ': ' || _core.rating_problem(
        'visitor', rated.item_id, rated.rating, overall.scale_low, overall.scale_high, overall.implicit
    ) || '.'),
    rated.rating
)
