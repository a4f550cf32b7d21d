from scores($user, model := $model, _given := $given)
