select dataset.dataset_id, state.inbox_id, state.inbox_position as position
from _core.dataset as dataset, _core.state as state
