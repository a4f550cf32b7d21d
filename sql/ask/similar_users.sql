from similar_users($user, n := $n, model := $model, _given := $given)
