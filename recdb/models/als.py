from typing import Annotated

import numpy as np
from pydantic import Field

from recdb.kernels.least_squares import Side, alternate
from recdb.models._factorization import (
    Epochs,
    Factorization,
    biased_table,
    crowding,
    principal_axes,
    rating_factors,
)
from recdb.models._ratings import require_ratings, standardized
from recdb.models.base import Search
from recdb.shapes import Factors, TrainingData
from recdb.shapes.arrays import Integers


class Als(Factorization):
    """Estimate ratings from biases and factors, learned by alternating least squares.

    Zhou et al. 2008, "Large-scale parallel collaborative filtering for the Netflix Prize". Time
    grows with ratings × factors × epochs: seconds for 25 million ratings.
    """

    epochs: Epochs = 10
    regularization: Annotated[float, Search(0.3, 3, log=True)] = Field(
        default=1.5,
        gt=0,
        description="The penalty on a user's or item's factors, times √(its number of ratings).",
    )

    def fit(self, data: TrainingData) -> Factors:
        require_ratings(data)
        rng = np.random.default_rng(self.seed)
        ratings, unit = standardized(data)
        k = self.factors
        users, items = (
            self._start(data.user_counts, k, rng),
            self._start(data.item_counts, k + 1, rng),
        )
        # A firm penalty finds the real factors but shrinks them; a lighter last round undoes that.
        firm = crowding(data)
        rounds = [firm] * (self.epochs - 1) + [firm * 0.6]
        alternate(ratings, users, items, k, rounds, implicit=False)
        tables = principal_axes(users.table[:, :k], items.table[:, :k])
        return rating_factors(data, *tables, users.table[:, k], items.table[:, k + 1], unit=unit)

    def _start(self, counts: Integers, bias_column: int, rng: np.random.Generator) -> Side:
        table, free = biased_table(len(counts), self.factors, bias_column, rng)
        penalties = self.regularization * np.sqrt(np.maximum(counts, 1))
        return Side(table, free, penalties.astype(np.float32))
