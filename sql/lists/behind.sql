select state.lists_version is not null
    and state.lists_revision is distinct from dataset.ratings_revision
from _core.state as state, _core.dataset as dataset
