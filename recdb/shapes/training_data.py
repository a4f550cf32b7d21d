"""The ratings and item text that a model is fitted on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from recdb.shapes.arrays import Floats, Integers, by_entry, with_values
from recdb.shapes.neighbors import NeighborLists

if TYPE_CHECKING:  # Kernels are imported where they are called: numba takes a while to load.
    from recdb.kernels.similarity import Measure

Values = Callable[[csr_array], csr_array]
"""Turns the whole histories of any users into other values in the same places."""


@dataclass(frozen=True)
class TrainingData:
    """Every user here has a rating; an item may have none.

    Code that leaves `ratings` and `times` to the methods below also runs on ratings that are
    spread over a cluster.
    """

    ratings: csr_array
    """Users × items: float32 values, sorted int32 indices. A stored zero is a real rating."""

    scale: tuple[float, float] | None
    """The lowest and highest rating, or None for implicit feedback such as play counts."""

    times: Floats | None = None
    """Unix seconds beside `ratings.data`, -inf where unknown; None if no rating has a time."""

    text_fields: tuple[str, ...] = ()
    """The fields that `item_text` has something for."""

    item_text: Callable[[Sequence[str]], list[str]] = lambda fields: []
    """For each item, the values of the given fields, joined by spaces."""

    @property
    def implicit(self) -> bool:
        return self.scale is None

    @cached_property
    def item_counts(self) -> Integers:
        return np.bincount(self.ratings.indices, minlength=self.ratings.shape[1])

    @cached_property
    def user_counts(self) -> Integers:
        return np.asarray(np.diff(self.ratings.indptr))

    @cached_property
    def rating_count(self) -> int:
        return int(self.user_counts.sum())

    @cached_property
    def item_totals(self) -> Floats:
        return self.total(lambda part: part._in_float64().sum(axis=0))

    @cached_property
    def user_totals(self) -> Floats:
        return np.asarray(self._in_float64().sum(axis=1))

    @cached_property
    def global_mean(self) -> float:
        total = self.total(lambda part: part.ratings.data.sum(dtype=np.float64))
        return float(total / self.rating_count)

    @cached_property
    def mean_log(self) -> float:
        """The mean of ln(1 + rating)."""
        total = self.total(lambda part: np.log1p(part.ratings.data).sum(dtype=np.float64))
        return float(total / max(self.rating_count, 1))

    @cached_property
    def rating_range(self) -> tuple[float, float]:
        return self._range(lambda part: part.ratings.data)

    @cached_property
    def time_range(self) -> tuple[float, float]:
        """The oldest and newest time. Both are -inf if no rating has one."""
        return self._range(lambda part: np.full(1, -np.inf) if part.times is None else part.times)

    def by_parts(self, measure: Callable[["TrainingData"], ArrayLike]) -> Iterator[Floats]:
        """What `measure` finds in each part of the users. Here there is one part.

        A part knows only its own users, and `measure` must not hold on to the whole.
        """
        yield np.asarray(measure(self))

    def total(self, measure: Callable[["TrainingData"], ArrayLike]) -> Floats:
        return np.asarray(sum(self.by_parts(measure)))

    def of_users(self, users: Integers) -> "TrainingData":
        """The ratings of these users alone, who come in rising order."""
        chosen = np.zeros(len(self.user_counts), bool)
        chosen[users] = True
        times = None if self.times is None else self.times[by_entry(self.ratings, chosen)]
        return TrainingData(self.ratings[users], self.scale, times)

    def times_at(self, entries: Integers) -> Floats:
        """The times of these ratings, as numbered by user and then by item."""
        assert self.times is not None
        return self.times[entries]

    def nearest(
        self, values: Values, measure: "Measure", keep: int, *, users: bool = False
    ) -> NeighborLists:
        """The `keep` nearest to each item, or to each user, when `values` are compared."""
        from recdb.kernels.similarity import nearest_columns

        matrix = values(self.ratings)
        return NeighborLists(*nearest_columns(matrix.T if users else matrix, measure, keep))

    def _in_float64(self) -> csr_array:
        return with_values(self.ratings, self.ratings.data.astype(np.float64))

    def _range(self, of: Callable[["TrainingData"], Floats]) -> tuple[float, float]:
        ends = np.array(list(self.by_parts(lambda part: (of(part).min(), of(part).max()))))
        return float(ends.min()), float(ends.max())
