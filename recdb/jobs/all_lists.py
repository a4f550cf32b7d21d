"""Top lists for many users at once, into the temporary table `all_lists`.

The array scorers give the lists that the model fills alone. The few that need the fallback are
left to the macro, so that its rules stand in one place.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from recdb.kernels.threads import spans
from recdb.shapes import Shape, top_lists
from recdb.shapes.arrays import Integers, Mask, with_values
from recdb.store.matrix import Matrix
from recdb.store.session import Session
from recdb.store.shape_reading import read_shape
from recdb.store.shape_writing import dislikes_below

_ROWS_AT_ONCE = 1_000_000
_SCORES_AT_ONCE_IN_SQL = 4_000_000

Batches = Iterator[tuple[pa.Table, Integers]]
"""Rows of lists, each time with the keys of the users who are left to the macro."""


@dataclass(frozen=True)
class Lister:
    """What the array scorers need beside the ratings. It holds no connection, so it can travel."""

    shape: Shape
    item_keys: Integers
    allowed: Mask
    length: int
    skip: int
    include_seen: bool

    def lists(self, ratings: csr_array, user_keys: Integers, users: Integers) -> Batches:
        """`users` are rows of `ratings`, and `user_keys` has the key of every row."""
        shape, allowed, length, skip = self.shape, self.allowed, self.length, self.skip
        for span in spans(len(users), max(1, _ROWS_AT_ONCE // length)):
            histories, keys = ratings[users[span]], user_keys[users[span]]
            items, scores = top_lists(
                shape, histories, users[span], length, allowed, self.include_seen, ratings
            )
            seen = 0
            if not self.include_seen:
                seen = with_values(histories, allowed[histories.indices]).sum(axis=1)
            short = (items >= 0).sum(axis=1) < np.minimum(length, allowed.sum() - seen)
            # After nothing but dislikes, the fallback comes before the model's own rows.
            best = np.maximum.reduceat(histories.data, histories.indptr[:-1])
            for_macro = short | ((best < dislikes_below(shape)) & (scores < 0).any(axis=1))

            rows, places = np.nonzero((items[:, skip:] >= 0) & ~for_macro[:, None])
            places += skip
            found = {
                "user_key": keys[rows],
                "rank": places + 1,
                "item_key": self.item_keys[items[rows, places]],
                "score": scores[rows, places],
            }
            yield pa.table(found), keys[for_macro]


Scorer = Callable[[Lister], Batches]
"""Runs a lister on ratings that are held elsewhere."""


def start_lists(session: Session, n: int, filters: dict[str, Any]) -> None:
    session.run("lists/start", n=n, **filters)


def add_lists(
    session: Session,
    matrix: Matrix,
    users: Integers,
    n: int,
    model: str | None,
    filters: dict[str, Any],
    scorer: Scorer | None = None,
) -> None:
    """`users` are positions in `matrix`; `filters` come from `filter_parameters`."""
    chosen = session.row("ask/model", question="recommend", model=model)["model"]
    shape = read_shape(session, chosen["version_id"], matrix.users, matrix.items)
    allowed = np.zeros(len(matrix.items), bool)
    allowed[matrix.items.positions(session.arrays("lists/allowed", **filters)["key"])] = True
    skip = filters["skip"]
    length = min(n + skip, int(allowed.sum()))
    if length <= skip:
        return

    lister = Lister(shape, matrix.items.keys, allowed, length, skip, filters["include_seen"])
    ratings, keys = matrix.data.ratings, matrix.users.keys
    for found, left in scorer(lister) if scorer else lister.lists(ratings, keys, users):
        with session.holding(new_rows=found):
            session.run("lists/add_scored", source=chosen["model_name"])
        for part in spans(len(left), max(1, _SCORES_AT_ONCE_IN_SQL // len(matrix.items))):
            with session.holding(new_rows=pa.table({"user_key": left[part]})):
                session.run("lists/add_asked", n=n, model=model, **filters)
