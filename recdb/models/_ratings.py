"""What several algorithms read out of ratings in the same way."""

import math

import numpy as np
from scipy.sparse import csr_array

from recdb.errors import UnsuitableDataError
from recdb.shapes import Baseline, TrainingData, Vote
from recdb.shapes.arrays import Floats, with_values

_NEUTRAL = 0.35
"""Where on the scale a rating says nothing: 2.4 of 1 to 5 stars, as people rate what they chose."""

_USER_DAMPING = 8
_ITEM_DAMPING = 3


def require_feedback(data: TrainingData) -> None:
    if not data.ratings.nnz:
        raise UnsuitableDataError("there are no ratings")


def require_ratings(data: TrainingData) -> None:
    require_feedback(data)
    if data.implicit:
        raise UnsuitableDataError("it estimates ratings, and implicit feedback has none")


def liking(data: TrainingData) -> Vote:
    """Votes that are 1 for the best rating or a typical count, and negative for a low rating."""
    if data.scale is None:
        logs = np.log1p(data.ratings.data)
        typical = float(logs.mean(dtype=np.float64)) if logs.any() else 0
        if not typical:
            return Vote(low=1, high=1)
        return Vote(slope=1 / typical, low=0, high=4, logarithmic=True)
    low, high = data.scale
    if low == high:
        return Vote(low=1, high=1)
    center = low + _NEUTRAL * (high - low)
    return Vote(center, slope=1 / (high - center), low=-1, high=1)


def votes_of(data: TrainingData, vote: Vote) -> Floats:
    """The vote of each rating, in float32."""
    return vote.of(data.ratings.data).astype(np.float32)


def spread(data: TrainingData) -> float:
    """The ratings' standard deviation, or 1 if they are all alike."""
    deviations = data.ratings.data - np.float32(data.global_mean)
    return math.sqrt(np.square(deviations, out=deviations).mean(dtype=np.float64)) or 1


def standardized(data: TrainingData) -> tuple[csr_array, float]:
    """The ratings with mean 0 and deviation 1, so that settings suit any scale, and their unit."""
    deviations = data.ratings.data - np.float32(data.global_mean)
    unit = spread(data)
    deviations /= unit
    return with_values(data.ratings, deviations), unit


def fit_baseline(data: TrainingData, damping: float) -> Baseline:
    """Damped user and item biases, by a few rounds of alternating means."""
    mean = data.global_mean
    values = np.subtract(data.ratings.data, mean, dtype=np.float64)
    matrix = with_values(data.ratings, values)
    user_totals, item_totals = matrix.sum(axis=1), matrix.sum(axis=0)
    matrix.data[:] = 1
    user_bias = np.zeros(len(user_totals))
    for _ in range(3):
        item_bias = (item_totals - user_bias @ matrix) / (_ITEM_DAMPING + data.item_counts)
        user_bias = (user_totals - matrix @ item_bias) / (_USER_DAMPING + data.user_counts)
    return Baseline(mean, item_bias.astype(np.float32), _USER_DAMPING, damping)
