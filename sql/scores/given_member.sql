-- A row of `members` for the one user in `ratings`. They go by the id 0, and are newer than any model.
create macro _core.given_member(ratings) as table
select
    _core.as_user_id(0) as user_id,
    rated.user_key,
    9223372036854775807 as first_rated_in,
    count(*) as rating_count,
    max(rated.rating) as rating_max
from query_table(ratings) as rated
group by rated.user_key
