-- Why an item has its score for a user: the contributions add up to it, largest first.
create macro explain_score(user, item, model := null, _given := false) as table
with _asked (item_text) as (select _core.id_text(item)),

_item as materialized (from _core.item_named('_asked')),

_parts as materialized (from _core.contributions(user, '_item', model, _given)),

_reasons as (
    from _parts
    union all
    select 'popular, for want of a score', null, served.score
    from recommend(
        user, model := model, among := [item], include_seen := true, _given := _given
    ) as served
    where not exists (from _parts)
)

select reasons.reason, items.item_id, items.title, reasons.contribution
from _reasons as reasons
left join _core.items as items on items.item_key = reasons.from_key
order by reasons.contribution desc, items.item_id, reasons.reason
