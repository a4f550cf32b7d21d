from typing import Annotated

import numpy as np
from pydantic import Field

from recdb.kernels.sgd import Side, descend
from recdb.models._factorization import (
    Epochs,
    FactorCount,
    Factorization,
    crowding,
    principal_axes,
    random_table,
    rating_factors,
)
from recdb.models._ratings import require_ratings, standardized
from recdb.models.base import Search
from recdb.shapes import Factors, TrainingData
from recdb.shapes.arrays import Integers


class Svd(Factorization):
    """Estimate ratings from biases and factors, learned by stochastic gradient descent.

    Koren, Bell and Volinsky 2009, "Matrix factorization techniques for recommender systems". Time
    grows with ratings × factors × epochs: seconds for 25 million ratings.
    """

    factors: FactorCount = 100
    epochs: Epochs = 20
    learning_rate: Annotated[float, Search(0.01, 0.1, log=True)] = Field(
        default=0.06, gt=0, le=0.1, description="The size of the first steps; later ones shrink."
    )
    regularization: Annotated[float, Search(0.3, 3, log=True)] = Field(
        default=1,
        ge=0,
        le=10,
        description="The penalty on a user's or item's factors, times √(its number of ratings).",
    )

    def fit(self, data: TrainingData) -> Factors:
        require_ratings(data)
        rng = np.random.default_rng(self.seed)
        ratings, unit = standardized(data)
        penalty = self.regularization * crowding(data)
        users, items = (self._start(n, penalty, rng) for n in (data.user_counts, data.item_counts))
        rates = self.learning_rate * np.linspace(1, 0.02, self.epochs)
        descend(ratings, users, items, rates, rng)
        tables = principal_axes(*(side.factors[:, : self.factors] for side in (users, items)))
        return rating_factors(data, *tables, users.biases, items.biases, unit=unit)

    def _start(self, counts: Integers, penalty: float, rng: np.random.Generator) -> Side:
        penalties = penalty / np.sqrt(np.maximum(counts, 1))
        factors = random_table(len(counts), self.factors, 0.25, rng)
        return Side(factors, np.zeros(len(counts), np.float32), penalties.astype(np.float32))
