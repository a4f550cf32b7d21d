from explain_score($user, $item, model := $model, _given := $given)
