-- What a load must know of the database.
select
    dataset.implicit,
    dataset.scale_low,
    dataset.scale_high,
    dataset.tmdb_ids,
    exists (from _core.items) as has_items,
    exists (from _core.ratings) as has_ratings,
    exists (from _core.removals) as has_removals,
    exists (from _core.tags) as has_tags
from _core.dataset as dataset
