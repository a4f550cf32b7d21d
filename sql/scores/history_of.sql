-- What the asker rated. With `given`, that comes from the caller's `given_ratings`.
create macro _core.history_of(asker, given) as table
select ratings.item_key, ratings.rating
from query_table(asker) as who
join query_table(if(given, 'given_ratings', '_core.ratings')) as ratings
    on ratings.user_key = who.user_key
