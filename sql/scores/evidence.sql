-- What speaks for each item; `ranked` says how it adds up. Only the model's own shape has rows for
-- its version. The filters change no result: they let the planner drop the other shapes unseen.
create macro _core.evidence(asker, history, model) as table
select _1 as item_key, _2 as base, null as pull, null as weight, null as from_key
from _core.ranking_evidence(asker) as _found (_1, _2)
where _core.may_use('priors', model)
union all
from _core.item_neighbor_evidence(history) as _found (_1, _2, _3, _4, _5)
where _core.may_use('item_links', model)
union all
select *, null
from _core.user_neighbor_evidence(asker) as _found (_1, _2, _3, _4)
where _core.may_use('user_links', model)
union all
select *, null, null
from _core.factor_evidence(asker) as _found (_1, _2, _3)
where _core.may_use('item_factors', model)
