select inbox_id, position, dataset_id, user_id, item_id, rating, changed_at
from changes, identity
where user_id = :user_id
order by position
