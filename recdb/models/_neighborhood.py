"""What `item_knn` and `user_knn` share: their settings, similarities and ways of scoring."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from recdb.errors import UnsuitableDataError
from recdb.kernels.similarity import Measure
from recdb.models._ratings import fit_baseline, liking, require_feedback, spread
from recdb.models.base import Model, Search
from recdb.shapes import Baseline, TrainingData, Vote
from recdb.shapes.arrays import Integers, by_entry, with_values
from recdb.shapes.training_data import Values

_CHOOSING = 0.5
"""What choosing an item adds to its residual in `baseline_cosine`, in deviations of the ratings.

Residuals alone estimate ratings well and rank badly; this much of plain co-rating does both well.
"""

BYTES_A_LINK = 64
"""At the peak of `nearest_columns`, as its heaps are turned into lists."""


class Neighborhood(Model):
    similarity: Literal["baseline_cosine", "pearson", "cosine", "adjusted_cosine", "jaccard"] = (
        Field(
            default="baseline_cosine",
            description="How two are compared. The default is the cosine of ratings less their "
            "baselines, with some credit for rating at all; on implicit feedback, plain cosine.",
        )
    )
    neighbors: Annotated[int, Search(10, 400, log=True)] = Field(
        default=150, ge=0, description="How many of the most similar each one keeps; 0 keeps all."
    )
    min_co_ratings: int = Field(
        default=1, ge=1, description="Pairs with fewer ratings in common are not neighbours."
    )
    shrinkage: Annotated[float, Search(1, 1000, log=True)] = Field(
        default=10,
        ge=0,
        description="A similarity from n ratings in common is multiplied by n ÷ (n + shrinkage).",
    )
    scoring: Literal["sum", "centered_sum", "weighted_mean"] = Field(
        default="centered_sum",
        description="What ranks items: Σ rating × similarity; the same with low ratings counting "
        "against; or the estimated rating.",
    )
    damping: Annotated[float, Search(0.01, 10, log=True)] = Field(
        default=0.2,
        ge=0,
        description="Similarity given to the baseline in an estimate, so that weak links move it "
        "little.",
    )

    def pair_measure(self) -> Measure:
        if self.similarity == "pearson" or self.similarity == "jaccard":
            return Measure(self.similarity, self.min_co_ratings, self.shrinkage)
        return Measure("cosine", self.min_co_ratings, self.shrinkage)

    def compared_values(self, data: TrainingData, baseline: Baseline | None) -> Values:
        """What turns ratings into the values that the measure compares."""
        vote = liking(data) if data.implicit else None
        varying = self.similarity in ("pearson", "adjusted_cosine")
        if varying and not np.ptp((vote or Vote()).of(np.array(data.rating_range))):
            raise UnsuitableDataError(
                f"similarity={self.similarity} compares how ratings vary, and these are all alike"
            )
        baseline = baseline if self.similarity == "baseline_cosine" else None
        choosing = np.float32(_CHOOSING * spread(data) if baseline else 0)

        def values(ratings: csr_array) -> csr_array:
            if vote:
                ratings = with_values(ratings, vote.of(ratings.data).astype(np.float32))
            if self.similarity == "adjusted_cosine":
                totals = with_values(ratings, ratings.data.astype(np.float64)).sum(axis=1)
                means = by_entry(ratings, totals / np.maximum(np.diff(ratings.indptr), 1))
                return with_values(ratings, (ratings.data - means).astype(np.float32))
            if baseline:
                residuals = baseline.residuals(ratings).data.astype(np.float32)
                return with_values(ratings, residuals + choosing)
            return ratings

        return values

    def vote(self, data: TrainingData) -> Vote | None:
        if self.scoring == "weighted_mean" and data.implicit:
            raise UnsuitableDataError(
                "scoring=weighted_mean estimates ratings, and implicit feedback has none"
            )
        if self.scoring == "centered_sum":
            return liking(data)
        return Vote() if self.scoring == "sum" else None

    def baseline(self, data: TrainingData) -> Baseline | None:
        require_feedback(data)
        return None if data.implicit else fit_baseline(data, self.damping)


def neighbor_memory(compared: Integers, shared: Integers, neighbors: int, least: int) -> int:
    """Bytes to find neighbours, given the rating counts of those compared and of the other side."""
    eligible = int(np.count_nonzero(compared >= least))
    co_ratings = int(np.square(shared, dtype=np.float64).sum())
    every_pair = min(eligible**2, co_ratings // least)
    links = len(compared) * min(neighbors, len(compared)) or every_pair
    return BYTES_A_LINK * links + 28 * int(compared.sum())
