select item_key, rating from given_ratings where item_key is not null
