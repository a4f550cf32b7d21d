select
    serving.version_id as default_version,
    state.lists_version,
    state.stored_list_length
from _core.state as state, _core.serving as serving
where serving.question = 'recommend'
    and '' in serving.names
    and serving.takes_listed
    and serving.oldest_user = 0
