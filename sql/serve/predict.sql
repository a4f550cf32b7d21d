-- The rating that a user would give an item, within the scale. If the model does not know one of
-- them, this is the mean rating plus the bias of the other.
create macro predict(user, item, model := null, _given := false) as (
    with _asked (user_id, item_id) as (select _core.as_user_id(user), _core.as_item_id(item)),

    _chosen as (from _core.model_named('predict', model))

    select least(overall.scale_high, greatest(overall.scale_low, estimate.rating))
    from _core.estimate('_asked', '_chosen', _given) as estimate, _core.overall as overall
)
