-- What speaks for each item. Its score is its `base` plus its `pull`s over the `divisor`.
-- Only the model's own shape has rows for its version, so the others cost next to nothing.
create macro _core.evidence(asker, history) as table
select item_key, base, null as pull, null as weight, null as from_key
from _core.ranking_evidence(asker)
union all
from _core.item_neighbor_evidence(asker, history)
union all
select *, null from _core.user_neighbor_evidence(asker)
union all
select *, null, null from _core.factor_evidence(asker)
