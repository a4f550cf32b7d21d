"""How recent ratings are, on a clock that ticks with ratings, so that it suits any site's pace."""

from functools import partial

import numpy as np

from recdb.kernels.threads import even_spans, in_parallel
from recdb.shapes import TrainingData, Vote
from recdb.shapes.arrays import Floats, Integers

_TICKS = 2048


def recent_likes(data: TrainingData, vote: Vote, half_life: float) -> tuple[Floats, Floats]:
    """For each item, its positive votes faded by age, and the same unfaded.

    A vote halves each time that `half_life` of all ratings arrive after it. A user with more than
    twice the median number of ratings counts as if they had that many, in votes and on the clock.
    """
    most = 2 * float(np.median(data.user_counts))
    moments, ages = _clock(data, _voices(data.user_counts, most))
    recent, ever = data.total(partial(_likes, vote, most, moments, _fading(ages, half_life)))
    return recent, ever


def _fading(ages: Floats, half_life: float) -> Floats:
    """The mean over all the ages that a moment's ratings span, since their order is unknown.

    So a mass of undated or bulk-imported ratings still outweighs the few that came after it.
    """
    spans = np.maximum(np.append(1, ages[:-1]) - ages, 1e-12) * np.log(2) / half_life
    return np.asarray(0.5 ** (ages / half_life) * -np.expm1(-spans) / spans)


def _voices(user_counts: Integers, most: float) -> Floats:
    return np.minimum(1, most / np.maximum(user_counts, 1))


def _likes(vote: Vote, most: float, moments: Floats, fading: Floats, data: TrainingData) -> Floats:
    ratings, times, voices = data.ratings, data.times, _voices(data.user_counts, most)
    assert times is not None
    bands = even_spans(ratings.indptr, min(ratings.nnz // 500_000 + 1, 32))
    totals = np.zeros((len(bands), 2, ratings.shape[1]))

    def add_up(number: int) -> None:
        band = bands[number]
        entries = slice(ratings.indptr[band.start], ratings.indptr[band.stop])
        likes = np.maximum(vote.of(ratings.data[entries]), 0)
        likes *= np.repeat(voices[band], data.user_counts[band])
        faded = likes * fading[np.searchsorted(moments, times[entries])]
        for kind, weights in enumerate((faded, likes)):
            totals[number, kind] = np.bincount(ratings.indices[entries], weights, ratings.shape[1])

    in_parallel(add_up, range(len(bands)))
    return np.asarray(totals.sum(axis=0))


def _clock(data: TrainingData, voices: Floats) -> tuple[Floats, Floats]:
    """Rising moments that end with the newest, and the share of all ratings after each."""
    sample = np.arange(0, data.rating_count, data.rating_count // 200_000 + 1)
    times = data.times_at(sample)
    order = np.argsort(times, kind="stable")
    sample, times = sample[order], times[order]
    passed = np.cumsum(voices[np.searchsorted(np.cumsum(data.user_counts), sample, side="right")])
    ticks = np.searchsorted(passed, np.linspace(0, passed[-1], _TICKS, endpoint=False))
    moments = np.unique(np.append(times[ticks], data.time_range[1]))
    return moments, 1 - passed[np.searchsorted(times, moments, side="right") - 1] / passed[-1]
