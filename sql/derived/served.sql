-- One row per model that has an active version, with the numbers that its shape scores by.
create or replace table _core.served as
select
    versions.model_name,
    versions.version_id,
    versions.shape,
    versions.ratings_revision,
    versions.reads_item_text,
    unnest(from_json(versions.parameters, '{
        "estimates_ratings": "boolean", "has_biases": "boolean", "global_mean": "double",
        "per_candidate": "boolean", "averages": "boolean", "history_power": "double",
        "center": "double", "slope": "double", "low": "double", "high": "double",
        "logarithmic": "boolean", "liked_from": "double",
        "user_damping": "double", "damping": "double"
    }'))
from _core.versions as versions
join _core.models as models on models.active_version = versions.version_id
