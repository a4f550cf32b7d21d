"""How recent ratings are, on a clock that ticks with ratings, so that it suits any site's pace."""

import numpy as np

from recdb.kernels.threads import even_spans, in_parallel
from recdb.shapes import TrainingData, Vote
from recdb.shapes.arrays import Floats

_TICKS = 2048


def recent_likes(
    data: TrainingData, times: Floats, vote: Vote, half_life: float
) -> tuple[Floats, Floats]:
    """For each item, its positive votes faded by age, and the same unfaded.

    A vote halves each time that `half_life` of all ratings arrive after it. A user with more than
    twice the median number of ratings counts as if they had that many, in votes and on the clock.
    """
    ratings = data.ratings
    voices = np.minimum(1, 2 * np.median(data.user_counts) / np.maximum(data.user_counts, 1))
    moments, ages = _clock(data, times, voices)
    fading = 0.5 ** (ages / half_life)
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
    recent, ever = totals.sum(axis=0)
    return recent, ever


def _clock(data: TrainingData, times: Floats, voices: Floats) -> tuple[Floats, Floats]:
    """Rising moments that end with the newest, and the share of all ratings after each."""
    sample = np.arange(0, len(times), len(times) // 200_000 + 1)
    sample = sample[np.argsort(times[sample], kind="stable")]
    passed = np.cumsum(voices[np.searchsorted(data.ratings.indptr, sample, side="right") - 1])
    ticks = np.searchsorted(passed, np.linspace(0, passed[-1], _TICKS, endpoint=False))
    moments = np.unique(np.append(times[sample[ticks]], times.max()))
    ages = 1 - passed[np.searchsorted(times[sample], moments, side="right") - 1] / passed[-1]
    # Undated ratings are the oldest, even where they are most of the ratings.
    return moments, np.where(np.isneginf(moments), 1, ages)
