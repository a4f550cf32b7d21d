"""The ratings and item text that a model is fitted on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from recdb.shapes.arrays import Floats, Integers


@dataclass(frozen=True)
class TrainingData:
    """Every user here has a rating; an item may have none."""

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
    def global_mean(self) -> float:
        return float(self.ratings.data.mean(dtype=np.float64))
