-- A pair has a rating or a removal, never both. A removal outlasts a rating dated in the future.
create or replace temp table new_removals as
select
    keyed.user_key,
    keyed.item_key,
    greatest(keyed.rated_at, contested.stored_at + interval 1 microsecond, removals.removed_at)
        as removed_at
from keyed_ratings as keyed
left join contested using (user_key, item_key)
left join _core.removals as removals using (user_key, item_key)
where $always_win and keyed.rating is null;

delete from _core.removals as removals
using (from keyed_ratings anti join (from contested where outcome = 'outdated') using (user_key, item_key)) as keyed
where removals.user_key = keyed.user_key and removals.item_key = keyed.item_key;

insert into _core.removals from new_removals;
