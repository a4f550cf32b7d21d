select item_key, rating from given_ratings
