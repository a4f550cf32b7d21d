-- The parts of the model's own score for the item in `subject`, each with its reason.
create macro _core.contributions(asked, subject, given) as table
with _asker as materialized (from _core.asker(asked, given)),

_history as materialized (from _core.history_of('_asker', given)),

_evidence as materialized (
    select
        evidence.base,
        evidence.from_key,
        evidence.pull / _core.divisor(who.model, tally.length, sum(abs(evidence.weight)) over ())
            as share,
        who.model.shape
    from _core.evidence('_asker', '_history') as evidence
    join query_table(subject) as item on item.item_key = evidence.item_key
    cross join _asker as who
    cross join (select count(*) as length from _history) as tally
),

_base as (select max(base) as amount from _evidence),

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
    select if(shape = 'factors', 'match with your taste', 'users like you'), null, sum(share)
    from _evidence
    where from_key is null
    group by shape
    union all
    select
        unnest(if(biased, ['mean rating', 'your bias', 'the item''s bias'], ['the item''s standing'])),
        null,
        unnest(if(biased, [mean, bias, amount - mean - bias], [amount]))
    from (
        select
            base.amount,
            who.bias,
            who.model.global_mean as mean,
            who.model.averages or (who.model.shape = 'factors' and who.model.has_biases) as biased
        from _base as base, _asker as who
    )
)

from _parts where contribution is not null
