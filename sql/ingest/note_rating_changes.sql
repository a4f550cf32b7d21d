update _core.dataset
set
    ratings_revision = ratings_revision + 1,
    unsorted_ratings = if($has_ratings, unsorted_ratings + $added, 0);

-- A user has changed unless every one of their rows left things as they were.
update _core.users as users
set
    first_rated_in = coalesce(users.first_rated_in, dataset.ratings_revision),
    last_rated_in = dataset.ratings_revision
from _core.dataset as dataset
where users.user_key in (
    select user_key from contested where outcome in ('updated', 'removed')
    union all
    select user_keys.user_key
    from user_keys
    where user_keys.rating_count > (
        select count(contested.rating) from contested where contested.user_key = user_keys.user_key
    )
);

select unsorted_ratings > 0.02 * (select count(*) from _core.ratings) as long_tail
from _core.dataset;
