"""Read the ratings as a sparse matrix. Models see positions, and tables hold keys."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recdb.shapes import TrainingData
from recdb.shapes.arrays import Floats, Integers
from recdb.store.session import Session


@dataclass(frozen=True)
class Axis:
    """The keys of some users or items, by position."""

    keys: Integers

    def __len__(self) -> int:
        return len(self.keys)

    def positions(self, keys: Integers) -> Integers:
        """-1 for a key that is not here."""
        return np.asarray(self._by_key.take(keys, mode="clip"))

    @cached_property
    def _by_key(self) -> Integers:
        # One longer than needed, for larger keys to be clipped to.
        positions = np.full(self.keys.max(initial=-1) + 2, -1, np.int32)
        positions[self.keys] = np.arange(len(self.keys))
        return positions


@dataclass(frozen=True)
class Matrix:
    users: Axis
    items: Axis
    data: TrainingData


def read_items(session: Session) -> Axis:
    return Axis(session.arrays("matrix/items")["key"])


def read_outline(session: Session, changed_since: int = 0) -> Matrix:
    """Every item, and the users whose ratings changed after that revision, but no rating."""
    users = Axis(session.arrays("matrix/users", changed_since=changed_since)["key"])
    items, scale = read_items(session), session.row("matrix/scale")

    def item_text(fields: Sequence[str]) -> list[str]:
        return session.rows("matrix/item_text", fields=list(fields)).column("text")

    data = TrainingData(
        csr_array((len(users), len(items)), dtype=np.float32),
        scale=None if scale["implicit"] else (scale["low"], scale["high"]),
        text_fields=tuple(session.rows("matrix/text_fields").column("field")),
        item_text=item_text,
    )
    return Matrix(users, items, data)


def read_matrix(session: Session, changed_since: int = 0) -> Matrix:
    """The same with the ratings."""
    outline = read_outline(session, changed_since)
    ratings, times = _read_ratings(session, outline.users, outline.items, changed_since)
    data = replace(outline.data, ratings=ratings, times=times if np.isfinite(times).any() else None)
    return replace(outline, data=data)


def _read_ratings(
    session: Session, users: Axis, items: Axis, changed_since: int
) -> tuple[csr_array, Floats]:
    columns = session.arrays("matrix/ratings", changed_since=changed_since)
    cells = users.positions(columns.pop("user_key")), items.positions(columns.pop("item_key"))
    # Sorting row numbers in place of values lets ratings and times share one sort.
    rows = np.arange(len(cells[0]), dtype=np.int32)
    order = csr_array((rows, cells), shape=(len(users), len(items)))
    del cells, rows
    values = columns.pop("rating")[order.data]
    ratings = csr_array((values, order.indices, order.indptr), shape=order.shape)
    return ratings, columns["time"][order.data]
