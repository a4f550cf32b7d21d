"""A vector and a bias for each user and each item."""

from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from scipy.sparse import csr_array

from recdb.kernels.threads import in_parallel, serial_blas, spans
from recdb.shapes.arrays import Floats, Mask
from recdb.shapes.neighbors import Vote


@dataclass(frozen=True)
class FoldIn:
    """How to find the vector of a user whom the fit did not see.

    Stored as JSON through pydantic's TypeAdapter: numbers, text, lists and dataclasses only.
    """

    regularization: float
    method: Literal["ratings", "confidence", "projection"] = "ratings"
    """Ridge regression on the ratings; least squares over all items, as in `ials`; a plain sum."""

    means: tuple[float, ...] = ()
    variances: tuple[float, ...] = ()
    """For `ratings`: the prior of each factor and, last, of the bias. Empty means 0 and 1."""

    vote: Vote | None = None
    """For the other methods: what a rating counts for. None takes it as it is."""

    confidence: float = 0
    """For `confidence`: the weight that a full vote adds to its item's 1."""


@dataclass(frozen=True)
class Factors:
    """score = global_mean + user_bias + item_bias + user_factors · item_factors."""

    user_factors: Floats
    item_factors: Floats
    user_bias: Floats
    item_bias: Floats
    global_mean: float
    known_items: Mask
    """Only these items are stored and scored."""

    folding: FoldIn
    estimates_ratings: bool
    details: dict[str, Any] = field(default_factory=dict)

    def fold_in(self, histories: csr_array) -> tuple[Floats, Floats]:
        """A vector and a bias for each history, from the items' side of the model alone."""
        solve = {
            "ratings": self._regress,
            "confidence": self._weigh,
            "projection": self._project,
        }[self.folding.method]
        solved = np.zeros((histories.shape[0], self.item_factors.shape[1] + 1), np.float32)

        def fold(rows: slice) -> None:
            for row in range(rows.start, rows.stop):
                entries = slice(histories.indptr[row], histories.indptr[row + 1])
                items = histories.indices[entries]
                known = self.known_items[items]
                items, ratings = items[known], histories.data[entries][known].astype(np.float64)
                expected = self.global_mean + self.item_bias[items]
                found = solve(self.item_factors[items].astype(np.float64), ratings - expected)
                solved[row, : len(found)] = found

        # Limiting BLAS takes longer than folding in one visitor.
        with serial_blas() if len(solved) > 1 else nullcontext():
            in_parallel(fold, spans(len(solved), 256))
        return np.ascontiguousarray(solved[:, :-1]), solved[:, -1].copy()

    def _regress(self, vectors: Floats, ratings: Floats) -> Floats:
        means, spreads = self._prior
        design = np.column_stack([vectors, np.ones(len(vectors))])
        surprises = ratings - design @ means
        design *= spreads
        # Both forms give the same answer; the one with the smaller system is quicker.
        if len(design) < len(means):
            shift = design.T @ _solve(design @ design.T, self.folding.regularization, surprises)
        else:
            shift = _solve(design.T @ design, self.folding.regularization, design.T @ surprises)
        return np.asarray(means + spreads * shift)

    def _weigh(self, vectors: Floats, ratings: Floats) -> Floats:
        votes = self._votes(ratings)
        extra = self.folding.confidence * np.abs(votes)
        penalty = self.folding.regularization * max(len(votes), 1)
        normal = self._gram + (vectors.T * extra) @ vectors
        # The fit aims at 0 for a low rating. Aiming below lets dislikes alone shape a list.
        targets = (1 + extra) * (votes > 0) + np.minimum(votes, 0)
        return _solve(normal, penalty, vectors.T @ targets)

    def _project(self, vectors: Floats, ratings: Floats) -> Floats:
        votes = self._votes(ratings)
        if self.folding.vote is not None and not self.folding.vote.logarithmic:
            # The fit saw ratings, which all pull upward; only a dislike is turned around.
            votes = np.where(votes < 0, votes, np.abs(ratings))
        return vectors.T @ votes

    def _votes(self, ratings: Floats) -> Floats:
        return ratings if self.folding.vote is None else self.folding.vote.of(ratings)

    @cached_property
    def _prior(self) -> tuple[Floats, Floats]:
        size = self.item_factors.shape[1] + 1
        means = np.array(self.folding.means or np.zeros(size))
        return means, np.sqrt(self.folding.variances or np.ones(size))

    @cached_property
    def _gram(self) -> Floats:
        known = self.item_factors[self.known_items].astype(np.float64)
        return known.T @ known


def _solve(matrix: Floats, penalty: float, right: Floats) -> Floats:
    matrix.flat[:: len(matrix) + 1] += penalty
    return np.linalg.solve(matrix, right)
