"""From the sums that SQL made to figures with intervals, by a paired bootstrap over users."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recdb.kernels.threads import serial_blas
from recdb.shapes.arrays import Floats
from recdb.store.session import Session

BUCKETS = 2000
"""More users than this are drawn in random groups, which leaves the spread as it is."""

_RESAMPLES = 2000
_TAILS = (0.025, 0.975)
# The order in which threads add up must not show.
_DIGITS = 10


@dataclass(frozen=True)
class Estimate:
    folds: dict[int, float]
    resampled: Floats
    """The value in each resample of the users. Empty if there is nothing to draw from."""

    users: int
    """How many users, or groups of them, it rests on."""

    @property
    def value(self) -> float:
        return _rounded(np.mean(list(self.folds.values())))

    @property
    def deviation(self) -> float | None:
        return _rounded(np.std(list(self.folds.values()), ddof=1)) if len(self.folds) > 1 else None

    @cached_property
    def interval(self) -> tuple[float | None, float | None]:
        if not len(self.resampled):
            return None, None
        low, high = np.quantile(self.resampled, _TAILS)
        return _rounded(low), _rounded(high)

    def __sub__(self, other: "Estimate") -> "Estimate":
        folds = {fold: value - other.folds[fold] for fold, value in self.folds.items()}
        return Estimate(folds, self.resampled - other.resampled, min(self.users, other.users))


class Bootstrap:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._draws: dict[int, Floats] = {}

    def take(self, session: Session, model: str) -> dict[str, Estimate]:
        """The model's estimates by metric. Its sums leave `study.terms`."""
        terms = session.arrays("evaluate/take_terms", model=model)
        metrics = terms.pop("metric")
        with serial_blas():
            return {
                metric: self._estimate(
                    metric, **{name: column[metrics == metric] for name, column in terms.items()}
                )
                for metric in sorted(set(metrics))
            }

    def _estimate(
        self, metric: str, fold: Floats, bucket: Floats, total: Floats, weight: Floats
    ) -> Estimate:
        folds, columns = np.unique(fold, return_inverse=True)
        buckets, rows = np.unique(bucket, return_inverse=True)
        totals, weights = np.zeros((2, len(buckets), len(folds)))
        totals[rows, columns], weights[rows, columns] = total, weight
        power = 0.5 if metric == "rmse" else 1
        values = (totals.sum(axis=0) / weights.sum(axis=0)) ** power
        resampled = np.empty(0)
        if len(buckets) > 1:
            draws = self._draws_of(len(buckets))
            with np.errstate(invalid="ignore"):
                drawn = ((draws @ totals) / (draws @ weights)) ** power
            # A resample may hold none of a small fold's users.
            resampled = np.nanmean(drawn, axis=1)
        by_fold = dict(zip(folds.tolist(), map(_rounded, values), strict=True))
        return Estimate(by_fold, resampled, len(buckets))

    def _draws_of(self, size: int) -> Floats:
        """How often each bucket is drawn. One metric has the same buckets for every model."""
        if size not in self._draws:
            drawn = np.random.default_rng(self._seed).integers(size, size=(_RESAMPLES, size))
            self._draws[size] = np.array([np.bincount(row, minlength=size) for row in drawn], float)
        return self._draws[size]


def _rounded(value: float | np.floating) -> float:
    return round(float(value), _DIGITS) + 0.0
