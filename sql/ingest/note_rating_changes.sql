-- `user_keys` now holds just the users whose ratings have changed.
update _core.dataset set ratings_revision = ratings_revision + 1;

update _core.users as users
set
    first_rated_in = coalesce(users.first_rated_in, dataset.ratings_revision),
    last_rated_in = dataset.ratings_revision
from _core.dataset as dataset
where users.user_key in (select user_key from user_keys);
