select hash(user_id, item_id) as hash from incoming_ratings
