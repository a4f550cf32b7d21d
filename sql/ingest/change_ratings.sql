update _core.ratings as stored
set rating = verdicts.rating, rated_at = verdicts.rated_at
from verdicts
where verdicts.outcome = 'updated'
    and stored.user_key = verdicts.user_key
    and stored.item_key = verdicts.item_key;

delete from _core.ratings as stored
using verdicts
where verdicts.outcome = 'removed'
    and stored.user_key = verdicts.user_key
    and stored.item_key = verdicts.item_key;

insert into _core.ratings
select user_key, item_key, rating, rated_at
from verdicts
where outcome = 'added'
order by user_key, item_key;

-- A pair has a rating or a removal, never both.
delete from _core.removals as removals
using verdicts
where verdicts.outcome != 'outdated'
    and removals.user_key = verdicts.user_key
    and removals.item_key = verdicts.item_key;

insert into _core.removals
select user_key, item_key, removed_at from verdicts where removed_at is not null;

update _core.dataset
set unsorted_ratings = unsorted_ratings + (select count(*) from verdicts where outcome = 'added');

delete from user_keys
where user_key not in (
    select user_key from verdicts where outcome in ('added', 'updated', 'removed')
);

select unsorted_ratings > 0.02 * (select count(*) from _core.ratings) as long_tail
from _core.dataset;
