"""A trial inside the training data: fit on the older ratings, and score lists on the newer ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recdb.models._ratings import liking
from recdb.shapes import Shape, TrainingData, top_lists
from recdb.shapes.arrays import Floats, Integers, Mask

_NEWER_SHARE = 0.15
_LIKED = 0.5
_MOST_RATINGS = 4_000_000
_MOST_USERS = 1000
_LEAST_USERS = 10
_DISCOUNTS = 1 / np.log2(np.arange(10) + 2)


@dataclass(frozen=True)
class TimeCut:
    older: TrainingData
    users: Integers
    """Users of `older` who came back and liked something."""

    liked: csr_array
    """What each of them liked then."""

    @classmethod
    def of(cls, data: TrainingData) -> Self | None:
        """The cut, on a sample of the users if they are many, or None if too few came back."""
        step = data.rating_count // _MOST_RATINGS + 1
        sample = data.of_users(np.arange(0, len(data.user_counts), step))
        ratings, times = sample.ratings, sample.times
        assert times is not None
        newer = times > np.quantile(times, 1 - _NEWER_SHARE, method="lower")
        older = _only(ratings, ~newer)
        liked = _only(ratings, newer & (liking(data).of(ratings.data) >= _LIKED))
        known = np.flatnonzero(np.diff(older.indptr))
        users = np.flatnonzero(np.diff(liked.indptr)[known])
        if len(users) < _LEAST_USERS:
            return None
        users = users[:: len(users) // _MOST_USERS + 1]
        liked.data[:] = 1
        return cls(
            TrainingData(older[known], data.scale, times[~newer]), users, liked[known[users]]
        )

    def gains(self, shape: Shape) -> Floats:
        """Each returning user's nDCG@10."""
        items, _ = top_lists(shape, self.older.ratings[self.users], self.users, len(_DISCOUNTS))
        rows = np.repeat(np.arange(len(items)), items.shape[1])
        hits = self.liked[rows, items.ravel()].reshape(items.shape) * (items >= 0)
        possible = np.minimum(np.diff(self.liked.indptr), len(_DISCOUNTS))
        return np.asarray((hits * _DISCOUNTS).sum(axis=1) / np.cumsum(_DISCOUNTS)[possible - 1])


def _only(matrix: csr_array, kept: Mask) -> csr_array:
    places = np.flatnonzero(kept)
    starts = np.searchsorted(places, matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((matrix.data[places], matrix.indices[places], starts), shape=matrix.shape)
