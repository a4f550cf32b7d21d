from typing import Annotated

import numpy as np
from pydantic import Field

from recdb.kernels.least_squares import Side, alternate
from recdb.models._factorization import Epochs, Factorization, random_table, ranking_factors
from recdb.models._ratings import liking, require_feedback, votes_of
from recdb.models.base import Search
from recdb.shapes import Factors, FoldIn, TrainingData
from recdb.shapes.arrays import Floats, Integers, with_values


class Ials(Factorization):
    """Recommend from factors that tell the items a user chose from all the others.

    Made for plays, clicks and purchases; of ratings, the high ones count as chosen. Hu, Koren and
    Volinsky 2008, "Collaborative filtering for implicit feedback datasets". Time grows with
    ratings × factors × epochs: seconds for 25 million ratings.
    """

    epochs: Epochs = 15
    confidence: Annotated[float, Search(0.3, 50, log=True)] = Field(
        default=3, gt=0, description="The weight that a top rating or typical count adds to 1."
    )
    regularization: Annotated[float, Search(0.01, 1, log=True)] = Field(
        default=0.2,
        gt=0,
        description="The penalty on a user's or item's factors, times its number of ratings.",
    )

    def fit(self, data: TrainingData) -> Factors:
        require_feedback(data)
        rng = np.random.default_rng(self.seed)
        weights = with_values(data.ratings, self.confidence * votes_of(data, liking(data)))
        users, items = (
            self._start(data.user_counts, 0.1, rng),
            self._start(data.item_counts, 0, rng),
        )
        alternate(weights, users, items, self.factors, np.ones(self.epochs), implicit=True)
        return self.shape(data, users.table[:, : self.factors], items.table[:, : self.factors])

    def shape(self, data: TrainingData, users: Floats, items: Floats) -> Factors:
        """The model, from its two tables."""
        folding = FoldIn(
            self.regularization, "confidence", vote=liking(data), confidence=self.confidence
        )
        return ranking_factors(data, users, items, folding)

    def _start(self, counts: Integers, size: float, rng: np.random.Generator) -> Side:
        table = random_table(len(counts), self.factors, size, rng)
        penalties = self.regularization * np.maximum(counts, 1)
        return Side(table, np.ones(table.shape[1]), penalties.astype(np.float32))
