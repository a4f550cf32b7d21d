-- An item ranking, or the prior of an item-neighbour model.
create macro _core.ranking_evidence(asker) as table
select terms.item_key, terms.prior as base
from query_table(asker) as who
join _core.item_terms as terms on terms.version_id = who.version_id
where terms.prior is not null
