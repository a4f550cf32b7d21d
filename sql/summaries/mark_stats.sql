-- Stored lists lose what their users have rated since, and close ranks.
create temp table shortened_lists as
select
    user_key,
    row_number() over (partition by user_key order by rank) as rank,
    item_key,
    score,
    source
from _core.stored_lists
semi join (
    from _core.users where last_rated_in > (select summarized_revision from _core.state)
) using (user_key)
anti join _core.ratings using (user_key, item_key);

delete from _core.stored_lists
where user_key in (
    select user_key from _core.users
    where last_rated_in > (select summarized_revision from _core.state)
);
insert into _core.stored_lists from shortened_lists order by user_key, rank;
drop table shortened_lists;

update _core.state set summarized_revision = (select ratings_revision from _core.dataset)
