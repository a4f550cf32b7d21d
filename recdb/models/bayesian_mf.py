from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from recdb.kernels.gibbs import COMPONENTS, MeanProduct, Side
from recdb.kernels.threads import serial_blas
from recdb.models._factorization import (
    FactorCount,
    Factorization,
    biased_table,
    principal_axes,
    rating_factors,
)
from recdb.models._ratings import require_ratings, standardized
from recdb.models.base import Search
from recdb.shapes import Factors, TrainingData


class BayesianMf(Factorization):
    """Estimate ratings by averaging many factorizations, drawn by Gibbs sampling.

    The most accurate estimates here, with no penalty to tune. Salakhutdinov and Mnih 2008,
    "Bayesian probabilistic matrix factorization using Markov chain Monte Carlo", with priors that
    learn from who rated what. Time grows with ratings × factors × samples: seconds for a million
    ratings, minutes for 25 million.
    """

    factors: FactorCount = 30
    samples: Annotated[int, Search(50, 800, log=True)] = Field(
        default=300, ge=1, description="How many factorizations are drawn and averaged."
    )

    def fit(self, data: TrainingData) -> Factors:
        require_ratings(data)
        rng = np.random.default_rng(self.seed)
        ratings, unit = standardized(data)
        k, (user_count, item_count) = self.factors, ratings.shape
        user_bias, item_bias = np.zeros(user_count, np.float32), np.zeros(item_count, np.float32)
        with serial_blas():
            users = Side(ratings, *biased_table(user_count, k, k, rng), 10, rng)
            items = Side(csr_array(ratings.T), *biased_table(item_count, k, k + 1, rng), 20, rng)
            mean, precision = MeanProduct(users, items, k), 1.0
            warm_up = max(self.samples // 8, 15)
            for sample in range(-warm_up, self.samples):
                precision = users.draw(items, items.draw(users, precision))
                if sample >= 0:
                    mean.add(users.table[:, :k], items.table[:, :k])
                    user_bias += users.table[:, k] / self.samples
                    item_bias += items.table[:, k + 1] / self.samples
            tables = principal_axes(*mean.tables())
        return rating_factors(data, *tables, user_bias, item_bias, unit=unit)

    def memory_needed(self, data: TrainingData) -> int:
        rows = int(sum(data.ratings.shape))
        return super().memory_needed(data) + rows * (16 * COMPONENTS + 64 * self.factors)
