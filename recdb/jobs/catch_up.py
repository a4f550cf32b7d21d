"""Fit users who rated since a model was fitted into it, so that their answers follow at once."""

from functools import cache, partial

from recdb.store.matrix import read_matrix
from recdb.store.session import Session
from recdb.store.shape_reading import read_factors
from recdb.store.shape_writing import write_user_factors


def catch_up(draft: Session) -> None:
    changed_users = cache(partial(read_matrix, draft))
    for version, shape, has_biases, since in draft.rows("jobs/lagging_versions").values:
        draft.run("jobs/drop_changed_users", version=version, since=since)
        if shape == "factors":
            matrix = changed_users(since)
            folded = read_factors(draft, version, matrix.items).fold_in(matrix.data.ratings)
            write_user_factors(draft, version, matrix.users, *folded)
        elif has_biases or shape == "user_neighbors":
            draft.run("jobs/catch_up_baseline", version=version, since=since)
        draft.run("jobs/mark_caught_up", version=version)
