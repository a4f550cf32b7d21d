"""A trial inside the training data: fit on older ratings, and score lists on hidden ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recdb.models._ratings import liking
from recdb.shapes import Shape, TrainingData, top_lists
from recdb.shapes.arrays import Floats, Integers, Mask

_NEWER_SHARE = 0.15
_SCATTERED_SHARE = 0.05
_LIKED = 0.5
_MOST_RATINGS = 4_000_000
_MOST_USERS = 800
_LEAST_USERS = 10
_DISCOUNTS = 1 / np.log2(np.arange(10) + 2)


@dataclass(frozen=True)
class Hidden:
    """Some users, the ratings of theirs that a model sees, and the likes that it should find."""

    users: Integers
    histories: csr_array
    likes: csr_array

    @classmethod
    def of(cls, histories: csr_array, likes: csr_array) -> Self:
        users = np.flatnonzero(np.diff(likes.indptr))
        users = users[:: len(users) // _MOST_USERS + 1]
        return cls(users, histories[users], likes[users])

    def gains(self, shape: Shape) -> Floats:
        """Each user's nDCG@10."""
        items, _ = top_lists(shape, self.histories, self.users, len(_DISCOUNTS))
        rows = np.repeat(np.arange(len(items)), items.shape[1])
        hits = self.likes[rows, items.ravel()].reshape(items.shape) * (items >= 0)
        possible = np.minimum(np.diff(self.likes.indptr), len(_DISCOUNTS))
        return np.asarray((hits * _DISCOUNTS).sum(axis=1) / np.cumsum(_DISCOUNTS)[possible - 1])


@dataclass(frozen=True)
class TimeCut:
    older: TrainingData
    newer: Hidden
    """What users liked when they came back after the cut."""

    scattered: Hidden
    """Likes from before the cut, hidden at random: they test taste, whatever is in fashion."""

    @classmethod
    def of(cls, data: TrainingData) -> Self | None:
        """The cut, on a sample of the users if they are many, or None if too few came back."""
        step = data.rating_count // _MOST_RATINGS + 1
        sample = data.of_users(np.arange(0, len(data.user_counts), step))
        ratings, times = sample.ratings, sample.times
        assert times is not None
        newer = times > np.quantile(times, 1 - _NEWER_SHARE, method="lower")
        scattered = ~newer & (np.random.default_rng(0).random(len(times)) < _SCATTERED_SHARE)
        shown, liked = ~(newer | scattered), liking(data).of(ratings.data) >= _LIKED
        older = _only(ratings, shown, ratings.data)
        known = np.flatnonzero(np.diff(older.indptr))
        older = older[known]
        tests = [
            Hidden.of(older, _only(ratings, part & liked, liked)[known])
            for part in (newer, scattered)
        ]
        if min(len(test.users) for test in tests) < _LEAST_USERS:
            return None
        return cls(TrainingData(older, data.scale, times[shown]), *tests)


def _only(matrix: csr_array, kept: Mask, values: Floats | Mask) -> csr_array:
    places = np.flatnonzero(kept)
    starts = np.searchsorted(places, matrix.indptr).astype(matrix.indptr.dtype)
    return csr_array((values[places], matrix.indices[places], starts), shape=matrix.shape)
