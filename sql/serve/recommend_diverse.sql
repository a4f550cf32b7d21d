-- Like recommend, with the first 100 re-ranked by maximal marginal relevance. `diversity`, from 0
-- to 1, weighs an item's likeness to those above it against its score.
create macro recommend_diverse(
    user, n := 10, diversity := 0.3, model := null, genre := null, min_year := null,
    max_year := null, min_ratings := null, among := null, excluding := null,
    include_seen := false, skip := 0, _given := false
) as table
with recursive _wanted (diversity, n, skip) as (
    select
        case
            when diversity between 0 and 1 then diversity::double
            else error('recdb: diversity must be from 0 to 1.')
        end,
        _core.counted('n', n),
        _core.counted('skip', skip)
),

_listed as materialized (
    from recommend(
        user, n := greatest(100, n + skip), model := model, genre := genre, min_year := min_year,
        max_year := max_year, min_ratings := min_ratings, among := among, excluding := excluding,
        include_seen := include_seen, _given := _given
    )
),

_merits as materialized (from _core.marginal_merits('_wanted', '_listed')),

-- `merits` holds what each place is worth after all the picks before this one.
_picks (rank, place, merits) as (
    select 1::bigint, 1::bigint, after.merits from _merits as after where after.place = 1
    union all
    select next.rank, list_position(next.merits, list_max(next.merits)), next.merits
    from (
        select
            pick.rank + 1 as rank,
            list_transform(pick.merits, lambda merit, i: least(merit, after.merits[i])) as merits
        from _picks as pick
        join _merits as after on after.place = pick.place
        where pick.rank < least(after.rows_wanted, len(pick.merits))
    ) as next
)

select
    coalesce(pick.rank, listed.rank) as rank,
    listed.item_id,
    listed.title,
    listed.score,
    listed.source
from _listed as listed
cross join _wanted as wanted
left join _picks as pick on pick.place = listed.rank
where (pick.rank is not null or listed.rank > 100)
    and coalesce(pick.rank, listed.rank) between wanted.skip + 1 and wanted.skip + wanted.n
order by 1
