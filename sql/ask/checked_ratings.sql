select
    _core.clean_id($user) as user_id,
    _core.clean_id(change.item_id) as item_id,
    change.rating,
    _core.rating_problem(
        _core.clean_id($user),
        _core.clean_id(change.item_id),
        change.rating,
        dataset.scale_low,
        dataset.scale_high,
        dataset.implicit
    ) as problem
from _core.dataset as dataset, (
    select unnest(
        from_json($changes, '[{"item_id": "varchar", "rating": "double"}]'), recursive := true
    )
) as change
