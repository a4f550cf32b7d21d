-- Why a rating cannot be stored; null if it can. With no scale, nothing is outside it.
create or replace macro _core.rating_problem(
    user_id, item_id, rating, scale_low, scale_high, implicit
) as
coalesce(
    _core.id_problem('user', user_id::varchar),
    _core.id_problem('item', item_id::varchar),
    case
        when rating is null then 'the rating is missing'
        when not isfinite(rating::double) then 'the rating is not a number'
        when implicit and rating <= 0
            then 'count ' || _core.number_text(rating) || ' is not above 0'
        when not implicit and rating not between scale_low and scale_high
            then 'rating ' || _core.number_text(rating) || ' is outside this database''s scale, '
                || _core.number_text(scale_low) || ' to ' || _core.number_text(scale_high)
        -- Models compute in single precision.
        when abs(rating) > 1e15 then 'the rating is too large'
    end
)
