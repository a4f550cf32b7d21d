-- Whether a model's active version is behind its settings or the data. Each argument is a row.
create or replace macro _core.is_stale(model, version, dataset) as
version.version_id is null
or version.algorithm != model.algorithm
or version.settings != model.settings
or case
    when version.reads_item_text
        then version.items_revision != dataset.items_revision
        -- The first ratings bring the scale, by which such a model tells likes from dislikes.
        or (version.ratings_revision = 0 and dataset.ratings_revision > 0)
    else version.ratings_revision != dataset.ratings_revision
end
