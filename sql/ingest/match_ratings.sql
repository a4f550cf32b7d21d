-- What becomes of each incoming rating that is not stored already. An empty time is the oldest,
-- and a tie goes to the newcomer.
create or replace temp table verdicts as
select
    keyed.*,
    case
        when keyed.rating is null then if(stored.rating is null, 'absent', 'removed')
        when not $always_win
            and coalesce(keyed.rated_at, '-infinity')
                < coalesce(stored.rated_at, removals.removed_at)
            then 'outdated'
        when stored.rating is null then 'added'
        else 'updated'
    end::enum ('added', 'updated', 'removed', 'outdated', 'absent') as outcome,
    -- A removal outlasts a rating that was dated in the future.
    case
        when keyed.rating is null then greatest(
            keyed.rated_at, stored.rated_at + interval 1 microsecond, removals.removed_at
        )
    end as removed_at
from keyed_ratings as keyed
left join _core.ratings as stored using (user_key, item_key)
left join _core.removals as removals using (user_key, item_key)
where keyed.rating is null
    or keyed.rating is distinct from stored.rating
    or keyed.rated_at is distinct from stored.rated_at;

select outcome, count(*) from verdicts group by outcome
union all
select 'unchanged', (select count(*) from incoming_ratings) - (select count(*) from verdicts);
