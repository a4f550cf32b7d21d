"""The staged ratings as sparse matrices, one for each part of the users."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from recdb.jobs.spark.files import columns_of, map_scratch, numbered, read_result, write_scratch
from recdb.kernels.runs import runs, starts_of
from recdb.shapes import TrainingData
from recdb.shapes.arrays import Integers, Mask
from recdb.store.matrix import Axis


@dataclass(frozen=True)
class Part(TrainingData):
    users: Integers = field(kw_only=True)
    """The position of each row's user among all users, rising."""

    def find(self, users: Integers) -> tuple[Mask, Integers]:
        """Which of `users` are here, and the rows of those."""
        rows = np.searchsorted(self.users, users)
        here = self.users.take(rows, mode="clip") == users
        return here, rows[here]


@dataclass(frozen=True)
class Parts:
    """Small enough to travel with every task."""

    path: Path
    count: int
    items: int
    scale: tuple[float, float] | None

    def build(self, number: int, staged: Path, everyone: Axis, items: Axis) -> None:
        columns = columns_of(read_result(staged))
        positions = everyone.positions(columns.pop("user_key"))
        counts = np.bincount(positions)
        users = np.flatnonzero(counts)
        item_positions = items.positions(columns.pop("item_key"))
        order = np.argsort(positions * np.int64(len(items)) + item_positions)
        write_scratch(
            numbered(self.path, number),
            users=users,
            starts=starts_of(counts[users]),
            items=item_positions[order],
            ratings=columns["rating"].astype(np.float32)[order],
            times=columns["time"][order],
        )

    def load(self, number: int) -> Part:
        stored = map_scratch(numbered(self.path, number))
        entries = stored["ratings"], stored["items"], stored["starts"]
        ratings = csr_array(entries, shape=(len(stored["users"]), self.items))
        return Part(ratings, self.scale, stored["times"], users=stored["users"])

    def gather(self, users: Integers, counts: Integers) -> TrainingData:
        """The ratings of some users, who have `counts` of them. No others are read."""
        starts = starts_of(counts)
        items, ratings = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
        times = np.empty(starts[-1])
        for part in map(self.load, range(self.count)):
            assert part.times is not None
            here, rows = part.find(users)
            source = runs(part.ratings.indptr[rows], counts[here])
            target = runs(starts[:-1][here], counts[here])
            items[target], ratings[target] = part.ratings.indices[source], part.ratings.data[source]
            times[target] = part.times[source]
        matrix = csr_array((ratings, items, starts), shape=(len(users), self.items))
        return TrainingData(matrix, self.scale, times)
