from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from recdb.kernels.item_weights import ease_weights
from recdb.models._ratings import liking, require_feedback, votes_of
from recdb.models.base import Model, Search
from recdb.shapes import ItemNeighbors, NeighborLists, TrainingData
from recdb.shapes.arrays import Integers, with_values

_PENALTY_A_VOTE = 7
"""On data sets of any size, the best penalty is near this times a user's sum of squared votes."""


class Ease(Model):
    """Recommend by item-to-item weights that best rebuild each item's ratings from the others'.

    Steck 2019, "Embarrassingly shallow autoencoders for sparse data". Memory grows with max_items
    squared and time with its cube: 0.4 GB and seconds for 10,000. Other items are left to the
    fallback.
    """

    regularization: Annotated[float | None, Search(10, 3000, log=True)] = Field(
        default=None,
        gt=0,
        description="The penalty on the squared weights. Unset, it grows with the number of "
        "ratings a user has.",
    )
    neighbors: Annotated[int, Search(50, 800, log=True)] = Field(
        default=200,
        ge=0,
        description="How many weights each item keeps, the largest of either sign; 0 keeps all.",
    )
    max_items: int = Field(
        default=10_000, ge=1, description="How many of the most-rated items get weights."
    )

    def fit(self, data: TrainingData) -> ItemNeighbors:
        require_feedback(data)
        items = self.covered_items(data.item_counts)
        votes = with_values(data.ratings, votes_of(data, liking(data)))[:, items]
        penalty = self.penalty(float(np.square(votes.data).sum(dtype=np.float64)), votes.shape[0])
        weights = ease_weights(votes, penalty, self.neighbors)
        return self.shape(data, items, weights)

    def penalty(self, squared_votes: float, users: int) -> float:
        """`regularization`, or the one that suits data with that sum of squared votes."""
        return self.regularization or max(_PENALTY_A_VOTE * squared_votes / users, 1)

    def covered_items(self, counts: Integers) -> Integers:
        """The items that get weights, in order of position."""
        most_rated = np.argsort(-counts, kind="stable")[: self.max_items]
        return np.sort(most_rated[counts[most_rated] > 0])

    def shape(self, data: TrainingData, items: Integers, weights: csr_array) -> ItemNeighbors:
        """The model, from the weights among `items`."""
        sizes = np.zeros(len(data.item_counts) + 1, np.int64)
        sizes[items + 1] = np.diff(weights.indptr)
        others = items.astype(np.int32)[weights.indices]
        lists = NeighborLists(np.cumsum(sizes), others, weights.data)
        return ItemNeighbors(lists, per_candidate=False, vote=liking(data))

    def memory_needed(self, data: TrainingData) -> int:
        items = min(self.max_items, int(np.count_nonzero(data.item_counts)))
        links = items * min(self.neighbors or items, items)
        return 4 * items**2 + 24 * links + 32 * int(data.ratings.nnz)
