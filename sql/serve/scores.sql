-- Every item that a user has not rated, with its score, to join with your own tables before a limit.
create macro scores(user, model := null, _given := false) as table
from recommend(user, n := 999999, model := model, _given := _given)
