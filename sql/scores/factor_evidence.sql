-- The user's vector against each item's.
create macro _core.factor_evidence(asker) as table
select
    item.item_key,
    who.global_mean + who.bias + item.bias as base,
    list_inner_product(who.factors, item.factors) as pull
from query_table(asker) as who
join _core.item_factors as item on item.version_id = who.version_id
