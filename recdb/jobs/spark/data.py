"""Training data whose ratings stay on the cluster, so that a model's own `fit` runs there."""

from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from recdb.jobs.spark.blocks import Blocks
from recdb.jobs.spark.cluster import Cluster
from recdb.jobs.spark.files import numbered, read_array, write_array
from recdb.jobs.spark.neighbors import nearest_in_blocks
from recdb.jobs.spark.parts import Part, Parts
from recdb.kernels.runs import starts_of
from recdb.kernels.similarity import Measure
from recdb.shapes import NeighborLists, TrainingData
from recdb.shapes.arrays import Floats, Integers
from recdb.shapes.training_data import Values
from recdb.store.matrix import Matrix


class SpreadData(TrainingData):
    def __init__(self, outline: Matrix, cluster: Cluster, stage: Callable[[], Path]) -> None:
        """`outline` has all but the ratings; `stage` gives their folder, when they are needed."""
        known = ("scale", "text_fields", "item_text", "user_counts", "item_counts")
        vars(self).update({name: getattr(outline.data, name) for name in known})
        self.outline = outline
        self.cluster = cluster
        self._stage = stage

    @property
    def ratings(self) -> NoReturn:
        raise TypeError("No one process holds these ratings: use the methods of TrainingData.")

    times = ratings

    @cached_property
    def parts(self) -> Parts:
        staged = sorted(self._stage().iterdir())
        users, items = self.outline.users, self.outline.items
        parts = Parts(self.cluster.new_path("part"), len(staged), len(items), self.scale)
        self.cluster.each(lambda n: parts.build(n, staged[n], users, items), parts.count)
        return parts

    def by_parts(self, measure: Callable[[Part], ArrayLike]) -> Iterator[Floats]:
        parts, path = self.parts, self.cluster.new_path("measure")
        self.cluster.each(
            lambda n: write_array(numbered(path, n), np.asarray(measure(parts.load(n)))),
            parts.count,
        )
        return (read_array(numbered(path, n)) for n in range(parts.count))

    def by_user(self, measure: Callable[[csr_array], Floats]) -> Floats:
        """What `measure` finds for each row of ratings, for all users in order."""
        found = np.concatenate(list(self.by_parts(lambda part: measure(part.ratings))))
        users = [self.parts.load(number).users for number in range(self.parts.count)]
        return np.asarray(found[np.argsort(np.concatenate(users))])

    def of_users(self, users: Integers) -> TrainingData:
        return self.parts.gather(users, self.user_counts[users])

    def times_at(self, entries: Integers) -> Floats:
        starts = starts_of(self.user_counts)
        users = np.searchsorted(starts, entries, side="right") - 1
        places = entries - starts[users]

        def own_times(part: Part) -> Floats:
            assert part.times is not None
            here, rows = part.find(users)
            times = np.zeros(len(users))
            times[here] = part.times[part.ratings.indptr[rows] + places[here]]
            return times

        return np.asarray(sum(self.by_parts(own_times)))

    def nearest(
        self, values: Values, measure: Measure, keep: int, *, users: bool = False
    ) -> NeighborLists:
        counts = self.user_counts if users else self.item_counts
        # Most rated first: that breaks ties as one process does, and evens out the blocks.
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        blocks = self.blocks(values, order, users)
        return nearest_in_blocks(self.cluster, blocks, measure, keep, order, len(counts))

    def blocks(self, values: Values, order: Integers, of_users: bool = False) -> Blocks:
        return Blocks.deal(self.cluster, self.parts, values, order, len(self.user_counts), of_users)
