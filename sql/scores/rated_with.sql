-- How many raters each other item shares with the item in `subject`, counted now.
create macro _core.rated_with(subject) as table
select others.item_key, count(*) as co_rating_count
from query_table(subject) as item
join _core.ratings as raters on raters.item_key = item.item_key
join _core.ratings as others
    on others.user_key = raters.user_key and others.item_key != item.item_key
group by others.item_key
