from typing import Annotated

import numpy as np
from pydantic import Field

from recdb.kernels.sgd import Side, descend
from recdb.kernels.threads import serial_blas
from recdb.models._factorization import (
    Epochs,
    FactorCount,
    Factorization,
    principal_axes,
    random_table,
    rating_factors,
)
from recdb.models._ratings import require_ratings, spread
from recdb.models.base import Search
from recdb.shapes import Factors, TrainingData
from recdb.shapes.arrays import Integers, with_values


class Svd(Factorization):
    """Estimate ratings from biases and factors, learned by stochastic gradient descent.

    Koren, Bell and Volinsky 2009, "Matrix factorization techniques for recommender systems". Time
    grows with ratings × factors × epochs: seconds for 25 million ratings.
    """

    factors: FactorCount = 100
    epochs: Epochs = 20
    learning_rate: Annotated[float, Search(0.005, 0.08, log=True)] = Field(
        default=0.04, gt=0, le=0.1, description="The size of the first steps; later ones shrink."
    )
    regularization: Annotated[float, Search(0.3, 3, log=True)] = Field(
        default=1.1,
        ge=0,
        le=10,
        description="The penalty on a user's or item's factors, times √(its number of ratings).",
    )

    def fit(self, data: TrainingData) -> Factors:
        require_ratings(data)
        rng = np.random.default_rng(self.seed)
        unit = spread(data)
        standard = (data.ratings.data - np.float32(data.global_mean)) / np.float32(unit)
        users, items = self._start(data.user_counts, rng), self._start(data.item_counts, rng)
        rates = self.learning_rate * np.linspace(1, 0.1, self.epochs)
        descend(with_values(data.ratings, standard), users, items, rates, rng)
        with serial_blas():
            tables = principal_axes(*(side.factors[:, : self.factors] for side in (users, items)))
        return rating_factors(data, *tables, users.biases, items.biases, unit=unit)

    def _start(self, counts: Integers, rng: np.random.Generator) -> Side:
        penalties = self.regularization / np.sqrt(np.maximum(counts, 1))
        factors = random_table(len(counts), self.factors, 0.2, rng)
        return Side(factors, np.zeros(len(counts), np.float32), penalties.astype(np.float32))
