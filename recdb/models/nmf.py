from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from recdb.kernels.compiling import Rows
from recdb.kernels.coordinates import Prior, sweep
from recdb.kernels.vectors import padded_table
from recdb.models._factorization import Epochs, FactorCount, Factorization, rating_factors
from recdb.models._ratings import require_ratings, standardized
from recdb.models.base import Search
from recdb.shapes import Factors, TrainingData
from recdb.shapes.arrays import Floats, Integers


class Nmf(Factorization):
    """Estimate ratings as sums of parts: factors that are never negative, and no biases.

    Lee and Seung 1999, "Learning the parts of objects by non-negative matrix factorization", here
    on the known ratings only, by coordinate descent. Time grows with ratings × factors × epochs:
    under a minute for 25 million ratings.
    """

    factors: FactorCount = 15
    epochs: Epochs = 30
    regularization: Annotated[float, Search(0.3, 3, log=True)] = Field(
        default=1.2,
        gt=0,
        description="The pull of a user's or item's factors toward the average ones, times √(its "
        "number of ratings).",
    )

    def fit(self, data: TrainingData) -> Factors:
        require_ratings(data)
        rng = np.random.default_rng(self.seed)
        ratings, unit = standardized(data)
        # Products cannot go below zero, so on a scale that does they count from its bottom.
        origin = min(float(data.ratings.data.min()), 0)
        level = (data.global_mean - origin) / unit
        ratings.data += level
        by_user, by_item = Rows.of(ratings), Rows.of(csr_array(ratings.T))
        users, user_prior = self._start(data.user_counts, level, rng)
        items, item_prior = self._start(data.item_counts, level, rng)
        alike = np.ones(len(users)), np.ones(len(items))
        for _ in range(self.epochs):
            sweep(by_item, items, users, item_prior, alike[::-1], floor=0.0)
            sweep(by_user, users, items, user_prior, alike, floor=0.0)
        tables = users[:, : self.factors], items[:, : self.factors]
        biases = np.zeros(len(users), np.float32), np.zeros(len(items), np.float32)
        return rating_factors(data, *tables, *biases, unit=unit, origin=origin)

    def _start(
        self, counts: Integers, level: float, rng: np.random.Generator
    ) -> tuple[Floats, Prior]:
        table, means, precisions = (padded_table(len(counts), self.factors) for _ in range(3))
        used = slice(self.factors)
        means[:, used] = (level / self.factors) ** 0.5
        table[:, used] = means[:, used] * rng.uniform(0.5, 1.5, (len(counts), self.factors))
        precisions[:] = np.inf
        precisions[:, used] = self.regularization * np.sqrt(np.maximum(counts, 1))[:, None]
        return table, Prior(means, precisions)
