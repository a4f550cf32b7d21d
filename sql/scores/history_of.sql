-- What the asker rated, and what each rating counts for in an item-neighbour model.
-- With `given`, the ratings come from the caller's `given_ratings`.
create macro _core.history_of(asker, given) as table
select
    rated.item_key,
    rated.rating,
    _core.link_source(who.version_id, rated.item_key) as link_source,
    -- Null unless the model averages.
    case when who.averages then who.global_mean + who.bias end as expected,
    _core.vote(rated.rating, who.logarithmic, who.center, who.slope, who.low, who.high)
    / pow(who.rating_count, who.history_power) as vote
from query_table(asker) as who
join query_table(case when given then 'given_ratings' else '_core.ratings' end) as rated
    on rated.user_key = who.user_key
