update _core.models as models
set
    active_version = previous.version_id,
    algorithm = previous.algorithm,
    settings = previous.settings,
    held = true,
    setback = null,
    problem = null,
    tried_revision = null
from _core.versions as previous
where models.model_name = $name
    and previous.model_name = $name
    and previous.version_id < models.active_version
returning models.active_version
