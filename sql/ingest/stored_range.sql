select min(rating) as low, max(rating) as high from _core.ratings
