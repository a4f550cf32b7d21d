-- For each of the first 100 places in `listed`, what every place is worth once that one is taken.
-- Two items are as alike as their genres or the default similar_items model make them.
create macro _core.marginal_merits(wanted, listed) as table
with _pool as materialized (
    select
        entry.rank as place,
        items.item_key,
        coalesce(items.genres, []) as genres,
        coalesce(
            (entry.score - min(entry.score) over peers)
            / nullif(max(entry.score) over peers - min(entry.score) over peers, 0),
            1
        ) as relevance,
        -- No amount of variety lifts the fallback's rows over the model's own.
        case
            when entry.source = arg_min(entry.source, entry.rank) over () then 0
            else 2
        end as handicap,
        serving.version_id
    from query_table(listed) as entry
    join _core.catalog as items on items.item_id = entry.item_id
    join _core.serving as serving
        on serving.question = 'similar_items'
        -- DuckDB 1.4 takes `'' in names` for true, as it would be of a text.
        and list_has_any(serving.names, [''])
        and serving.takes_listed
    where entry.rank <= 100
    window peers as (partition by entry.source)
),

_vectors as materialized (
    select pool.*, stored.factors
    from _pool as pool
    left join _core.item_factors as stored
        on stored.version_id = pool.version_id and stored.item_key = pool.item_key
),

_linked as (
    select
        least(one.place, other.place) as low,
        greatest(one.place, other.place) as high,
        max(links.weight) as weight
    from _pool as one
    join _core.item_links as links
        on links.source = _core.link_source(one.version_id, one.item_key)
    join _pool as other on other.item_key = links.to_key
    group by all
),

_pairs as (
    select
        taken.place,
        other.place as other_place,
        other.relevance,
        other.handicap,
        least(1, greatest(
            0,
            len(list_intersect(taken.genres, other.genres))
            / greatest(1, len(list_distinct(taken.genres || other.genres))),
            linked.weight,
            _core.cosine(taken.factors, other.factors)
        )) as likeness
    from _vectors as taken
    cross join _vectors as other
    left join _linked as linked
        on linked.low = least(taken.place, other.place)
        and linked.high = greatest(taken.place, other.place)
)

select
    pair.place,
    question.n + question.skip as rows_wanted,
    list(
        case
            when pair.place = pair.other_place then '-inf'::double
            else (1 - question.diversity) * pair.relevance
                - question.diversity * pair.likeness
                - pair.handicap
        end
        order by pair.other_place
    ) as merits
from _pairs as pair, query_table(wanted) as question
group by all
