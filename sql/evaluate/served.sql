select shape, estimates_ratings from _core.served where model_name = $model
