select inbox_id, position, dataset_id, user_id, item_id, rating, changed_at
from changes, identity
order by position
