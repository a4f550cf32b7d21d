-- One row: the rating scale, and the settings that refresh keeps.
create view settings as
select
    dataset.implicit,
    dataset.scale_low,
    dataset.scale_high,
    state.min_co_ratings,
    state.max_co_rated_items,
    state.co_rating_threshold,
    state.stored_list_length
from _core.dataset as dataset, _core.state as state
