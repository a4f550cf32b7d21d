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
    regularization: Annotated[float | None, Search(0.02, 1, log=True)] = Field(
        default=None,
        gt=0,
        description="The penalty on a user's or item's factors, times its number of ratings. "
        "Unset, it is 1.8 ÷ √(the mean number of ratings a user has).",
    )

    def fit(self, data: TrainingData) -> Factors:
        require_feedback(data)
        rng = np.random.default_rng(self.seed)
        weights = with_values(data.ratings, self.confidence * votes_of(data, liking(data)))
        penalty = self.penalty(data.user_counts)
        users = self._start(data.user_counts, penalty, rng)
        items = self._start(data.item_counts, penalty, rng)
        alternate(weights, users, items, self.factors, [1.0] * self.epochs, implicit=True)
        return self.shape(data, users.table[:, : self.factors], items.table[:, : self.factors])

    def penalty(self, user_counts: Integers) -> float:
        """`regularization`, or the one that suits users with that many ratings."""
        return self.regularization or 1.8 / float(user_counts.mean()) ** 0.5

    def shape(self, data: TrainingData, users: Floats, items: Floats) -> Factors:
        """The model, from its two tables."""
        penalty = self.penalty(data.user_counts)
        folding = FoldIn(penalty, "confidence", vote=liking(data), confidence=self.confidence)
        return ranking_factors(data, users, items, folding)

    def _start(self, counts: Integers, penalty: float, rng: np.random.Generator) -> Side:
        table = random_table(len(counts), self.factors, 0.1, rng)
        table[counts == 0] = 0
        penalties = penalty * np.maximum(counts, 1)
        return Side(table, np.ones(table.shape[1]), penalties.astype(np.float32))
