-- Make the fold's database what a load of the training part and the items' descriptions would.
insert into _core.ratings select * exclude (fold) from query_table($ratings) where fold != $fold;

create or replace table _core.dataset as
select * replace (1::bigint as ratings_revision) from study.dataset;

create or replace table _core.users as
select user_key, user_id, 1::bigint as first_rated_in, 1::bigint as last_rated_in
from study.users
semi join _core.ratings using (user_key)
order by user_key;

-- A tag betrays a hidden rating of that user and item, and after a cut in time, the future.
insert into _core.item_features
with hidden_tags as (
    from study.tags
    semi join study.pool using (user_key, item_key)
    anti join _core.ratings using (user_key, item_key)
    union
    from study.tags
    where $cut_in_time
        and tagged_at > (select coalesce(max(rated_at), '-infinity') from _core.ratings)
)

from study.item_features
except all
select item_key, 'tags', tag from hidden_tags
order by all;

create or replace table _core.items as
select * exclude (draw)
from study.items
where title is not null
    or item_key in (select item_key from _core.ratings)
    or item_key in (select item_key from _core.item_features)
order by item_key
