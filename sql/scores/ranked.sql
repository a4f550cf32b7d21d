-- One page of an item list. The filters, the fallback, ties and the limit all stand here.
--
-- `evidence` has any number of rows for an item: its score is its `base` plus the `share` of its
-- pulls, and a `barred` row keeps it out. `ranker` is one row: model_name, damping, fallback_first.
create macro _core.ranked(
    evidence, ranker, n, genre, min_year, max_year, min_ratings, among, excluding, skip
) as table
with _listed (id, barred) as (
    select _core.listed_id(unnest(among)), false where among is not null
    union all
    select _core.listed_id(unnest(excluding)), true where excluding is not null
),

_sums as (
    select
        item_key,
        max(base) as base,
        sum(pull) as pull,
        sum(weight) as weight,
        bool_or(barred) as barred
    from (
        select item_key, base, pull, weight, barred from query_table(evidence)
        union all
        select items.item_key, null, null, null, listed.barred
        from _listed as listed
        join _core.catalog as items on items.item_id = _core.as_item_id(listed.id)
    )
    group by item_key
),

_scored as (
    select
        -- Rounded, because the order of a sum must not decide a tie.
        round(
            coalesce(_core.share(pull, weight, who.damping) + coalesce(base, 0), base), 9
        ) as _score,
        barred as _barred,
        items.id_order as _id_order,
        items.item_id as _item_id,
        items.title as _title,
        items.genre_text as _genre_text,
        items.year as _year,
        items.rating_count as _count,
        who.model_name as _model_name,
        who.fallback_first as _fallback_first
    from _core.catalog as items
    left join _sums as sums on sums.item_key = items.item_key
    cross join query_table(ranker) as who
),

-- LIMIT would be simpler, but cannot take its number from the caller's row in a lateral call.
_best as (
    select
        min(
            {
                'last': _score is null and not _fallback_first,
                'cost': -coalesce(
                    _score, case when _fallback_first then -1e-9 / (2 + _count) else _count end
                ),
                'id_order': _id_order,
                'item_id': _item_id,
                'title': _title,
                'own': _score is not null
            },
            greatest(1, least(n::double + skip::double, 999999))::bigint
        ) filter (
            not coalesce(_barred, among is not null)
            and (genre is null or contains(_genre_text, '|' || lower(genre::varchar) || '|'))
            and (min_year is null or _year >= min_year::integer)
            and (max_year is null or _year <= max_year::integer)
            and (min_ratings is null or _count >= min_ratings::bigint)
        ) as _entries,
        min(_score) as _lowest,
        first(_model_name) as _model_name
    from _scored
)

select
    _rank as rank,
    _entry.item_id,
    _entry.title,
    -- The fallback's scores are kept below the model's, so that ORDER BY score is the ranking.
    case
        when _entry.last and _lowest is not null then least(_lowest, 0) - 1 / (2 - _entry.cost)
        else 0 - _entry.cost
    end as score,
    case when _entry.own then _model_name else 'popular' end as source
from (
    select unnest(_entries) as _entry, generate_subscripts(_entries, 1) as _rank, _lowest, _model_name
    from _best
) as _page
where _rank - _core.counted('skip', skip) between 1 and _core.counted('n', n)
