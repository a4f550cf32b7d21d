-- One row per item that passes the filters in `asked`, with its score and that score's source.
create macro _core.scored(asked, given) as table
with _asker as materialized (from _core.asker(asked, given)),

_history as materialized (from _core.history_of('_asker', given)),

_tally as (
    select who.model, rated.length, rated.best
    from _asker as who, (select count(*) as length, max(rating) as best from _history) as rated
),

_own as materialized (
    select
        sums.item_key,
        -- Rounded, because the order of a sum must not decide a tie.
        round(
            coalesce(sums.base, 0)
            + coalesce(sums.pull / _core.divisor(tally.model, tally.length, sums.weight), 0),
            9
        ) as score
    from (
        select item_key, max(base) as base, sum(pull) as pull, sum(abs(weight)) as weight
        from _core.evidence('_asker', '_history')
        group by item_key
    ) as sums
    cross join _tally as tally
    where tally.length > 0 or tally.model.shape = 'ranking'
),

-- What the model cannot score goes below all that it can, by popularity. Only after nothing but
-- dislikes does it go first: the model's own rows are then the ones to avoid.
_fallback as (
    select
        tally.model.model_name,
        tally.model.shape = 'item_neighbors'
        and not tally.model.averages
        and own.lowest < 0
        and _core.vote(tally.model, tally.best, 0) < 0 as goes_first,
        own.lowest
    from _tally as tally, (select min(score) as lowest from _own) as own
)

select
    items.item_key,
    items.id_order,
    items.item_id,
    items.title,
    case
        when own.score is not null then own.score
        when fallback.goes_first then -1e-9 / (2 + items.rating_count)
        else _core.fallback_score(items.rating_count, fallback.lowest)
    end as score,
    own.score is null as is_fallback,
    if(own.score is null, 'popular', fallback.model_name) as source
from _core.candidates(asked) as items
cross join _fallback as fallback
left join _own as own on own.item_key = items.item_key
where not exists (
    from _history as seen, query_table(asked) as question
    where seen.item_key = items.item_key and not question.include_seen
)
