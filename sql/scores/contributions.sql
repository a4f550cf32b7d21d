-- The parts of the model's own score for the item in `subject`, each with its reason.
create macro _core.contributions(user, subject, model, given) as table
with _asker as materialized (from _core.asker(user, model, given)),

_history as materialized (from _core.history_of('_asker', given)),

_evidence as materialized (
    select
        evidence.base,
        evidence.from_key,
        _core.share(evidence.pull, sum(evidence.weight) over (), who.damping) as share,
        who.shape
    from _core.evidence('_asker', '_history', model) as evidence
    join query_table(subject) as item on item.item_key = evidence.item_key
    cross join _asker as who
),

_base as (
    select
        base.amount,
        who.bias,
        who.global_mean as mean,
        who.averages or (who.shape = 'factors' and who.has_biases) as biased
    from (select max(base) as amount from _evidence) as base, _asker as who
    where base.amount is not null
),

_parts as (
    select
        case
            when overall.implicit or 2 * rated.rating > overall.scale_low + overall.scale_high
                then 'because you liked'
            when 2 * rated.rating < overall.scale_low + overall.scale_high
                then 'because you disliked'
            else 'because you rated'
        end as reason,
        evidence.from_key,
        evidence.share as contribution
    from _evidence as evidence
    join _history as rated on rated.item_key = evidence.from_key
    cross join _core.overall as overall
    union all
    -- Neighbours are summed: one by one, they would give away other people's ratings.
    select
        case shape when 'factors' then 'match with your taste' else 'users like you' end,
        null,
        sum(share)
    from _evidence
    where from_key is null
    group by shape
    union all
    select
        unnest(['mean rating', 'your bias', 'the item''s bias']),
        null,
        unnest([mean, bias, amount - mean - bias])
    from _base
    where biased
    union all
    select 'the item''s standing', null, amount from _base where not biased
)

from _parts where contribution is not null
