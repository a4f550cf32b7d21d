"""What several algorithms read out of ratings in the same way."""

import math
from functools import partial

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
    if not data.rating_count:
        raise UnsuitableDataError("there are no ratings")


def require_ratings(data: TrainingData) -> None:
    require_feedback(data)
    if data.implicit:
        raise UnsuitableDataError("it estimates ratings, and implicit feedback has none")


def liking(data: TrainingData) -> Vote:
    """Votes that are 1 for the best rating or a typical count, and negative for a low rating."""
    if data.scale is None:
        if not data.mean_log:
            return Vote(low=1, high=1)
        return Vote(slope=1 / data.mean_log, low=0, high=4, logarithmic=True)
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
    mean = np.float32(data.global_mean)
    squares = data.total(lambda part: np.square(part.ratings.data - mean).sum(dtype=np.float64))
    return math.sqrt(squares / data.rating_count) or 1


def standardized(data: TrainingData) -> tuple[csr_array, float]:
    """The ratings with mean 0 and deviation 1, so that settings suit any scale, and their unit."""
    deviations = data.ratings.data - np.float32(data.global_mean)
    unit = spread(data)
    deviations /= unit
    return with_values(data.ratings, deviations), unit


def fit_baseline(data: TrainingData, damping: float) -> Baseline:
    """Damped user and item biases, by a few rounds of alternating means."""
    mean = data.global_mean
    totals, counts = data.item_totals - mean * data.item_counts, _ITEM_DAMPING + data.item_counts
    item_bias = totals / counts
    for _ in range(2):
        item_bias = (totals - data.total(partial(_raters_biases, mean + item_bias))) / counts
    return Baseline(mean, item_bias.astype(np.float32), _USER_DAMPING, damping)


def _raters_biases(expected: Floats, part: TrainingData) -> Floats:
    """For each item, the sum of its raters' biases, given the rating that each item expects."""
    rated = with_values(part.ratings, np.ones(part.rating_count))
    user_bias = (part.user_totals - rated @ expected) / (_USER_DAMPING + part.user_counts)
    return np.asarray(user_bias @ rated)
