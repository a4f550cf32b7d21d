-- Each item as a unit vector: of its genres or, if no item has any, of a sample of its raters.
-- Gives whether it is genres.
create temp table traits as
with genres as (select distinct item_key, unnest(genres) as genre from _core.items),

raters as (
    select user_key from study.users semi join _core.users using (user_key)
    where not exists (from genres)
    order by draw
    limit $raters
),

marks as (
    select item_key, dense_rank() over (order by genre) as trait from genres
    union all
    select item_key, user_key from _core.ratings semi join raters using (user_key)
)

select item_key, trait::integer as trait, 1 / sqrt(count(*) over (partition by item_key)) as weight
from marks;

select exists (from _core.items where len(genres) > 0)
