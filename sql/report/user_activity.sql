-- The share of users with at most so many ratings, and of the ratings that they gave. Counts
-- within 2% of each other share a row.
with steps as (
    select max(rating_count) as most, count(*) as users, sum(rating_count) as ratings
    from _core.user_stats
    group by floor(log(1.02, rating_count))
)

select
    most,
    sum(users) over (order by most) / sum(users) over () as user_share,
    sum(ratings) over (order by most) / sum(ratings) over () as rating_share,
    (select quantile_disc(rating_count, 0.5) from _core.user_stats) as median
from steps
order by most
