-- The user's vector against each item's.
create macro _core.factor_evidence(asker) as table
select
    items.item_key,
    who.model.global_mean + who.bias + items.bias as base,
    list_inner_product(who.factors, items.factors) as pull
from query_table(asker) as who
join _core.item_factors as items on items.version_id = who.model.version_id
where who.factors is not null
