-- The model whose stored lists hold for as long as their users rate nothing; null if there is none.
-- Other shapes' scores move with other users' ratings, or round differently in the macro.
select served.model_name, state.lists_revision as revision
from _core.state as state
left join _core.served as served
    on served.version_id = state.lists_version and served.shape = 'item_neighbors'
