-- Why an item has its score for a user: the contributions add up to it, largest first.
create macro explain_score(user, item, model := null, _given := false) as table
with _asked (user_id, item_text, model, filters, include_seen) as (
    select
        _core.as_user_id(user),
        _core.id_text(item),
        model::varchar,
        _core.filters(null, null, null, null, null, null),
        true
),

_item as materialized (from _core.item_named('_asked')),

_served as materialized (
    select scored.score, scored.is_fallback
    from _core.scored('_asked', _given) as scored
    join _item as subject on subject.item_key = scored.item_key
),

_reasons as (
    select part.reason, part.from_key, part.contribution
    from _core.contributions('_asked', '_item', _given) as part, _served as served
    where not served.is_fallback
    union all
    select 'popular, for want of a score', null, served.score
    from _served as served
    where served.is_fallback
)

select reasons.reason, items.item_id, items.title, reasons.contribution
from _reasons as reasons
left join _core.items as items on items.item_key = reasons.from_key
order by reasons.contribution desc, items.item_id, reasons.reason
