select
    state.summarized_revision != dataset.ratings_revision as stats,
    state.co_ratings_revision is distinct from dataset.ratings_revision as co_ratings
from _core.state as state, _core.dataset as dataset
