select coalesce(title, 'Item ' || item_id) as title, rating_count, rating_mean
from top_items($n)
order by rank
