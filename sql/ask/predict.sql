select predict($user, $item, model := $model, _given := $given) as prediction
