"""A Gibbs sampler for biased matrix factorization, and the average of its samples.

Each coordinate of a user's or item's vector is normal around a linear function of who rated what.
Slopes and precisions are sampled too, as is how noisy each user's and each item's ratings are.
"""

import numpy as np
from scipy.sparse import csr_array

from recdb.kernels.compiling import Array, Rows
from recdb.kernels.coordinates import Prior, sweep
from recdb.kernels.low_rank import leading_components, truncate

COMPONENTS = 192
_OVERSHOOT = 0.5


class Side:
    """The state of the chain for the rows of `ratings`: the users, or the items."""

    def __init__(
        self,
        ratings: csr_array,
        table: Array,
        free: Array,
        steadiness: float,
        rng: np.random.Generator,
    ) -> None:
        """`free` marks the columns to sample. Rows differ in noise less as `steadiness` grows."""
        self.rows, self.counts = Rows.of(ratings), np.diff(ratings.indptr)
        self.table, self.free = table, free > 0
        self.steadiness, self.rng = steadiness, rng
        self.features = _who_rated_what(ratings, rng)
        self.feature_squares = np.square(self.features).sum(axis=0)[:, None]
        self.precisions = self.slope_precisions = np.full(table.shape[1], 10.0)
        self.trust = np.ones(len(table))

    def draw(self, other: "Side", precision: float) -> float:
        """Sample this side given the other and the ratings' precision; return the next one."""
        prior = self._draw_prior()
        noise = self.rng.standard_normal(self.table.shape, np.float32)
        trust = (precision * self.trust, other.trust)
        errors = sweep(
            self.rows, self.table, other.table, prior, trust, noise=noise, overshoot=_OVERSHOOT
        )
        rate = 1 + float(errors @ self.trust) / 2
        precision = self.rng.gamma(1 + len(self.rows.values) / 2, 1 / rate)
        rates = self.steadiness + precision * errors / 2
        self.trust = self.rng.gamma(self.steadiness + self.counts / 2, 1 / rates)
        return precision

    def _draw_prior(self) -> Prior:
        # The features are orthogonal, to each other and to a constant, so each slope stands alone.
        weight = len(self.table) + 1
        center = self._draw_normal(
            self.table.sum(axis=0) * self.precisions, weight * self.precisions
        )
        slopes = self._draw_normal(
            self.features.T @ self.table * self.precisions,
            self.feature_squares * self.precisions + self.slope_precisions,
        )
        means = self.features @ slopes + center
        self.slope_precisions = self._draw_precisions(slopes)
        self.precisions = self._draw_precisions(np.vstack([self.table - means, center]))
        precisions = np.where(self.free, self.precisions, np.inf).astype(np.float32)
        return Prior(means, np.tile(precisions, (len(means), 1)))

    def _draw_normal(self, pulls: Array, precisions: Array) -> Array:
        return np.asarray(self.rng.normal(pulls / precisions, precisions**-0.5), np.float32)

    def _draw_precisions(self, deviations: Array) -> Array:
        squares = np.einsum("ij,ij->j", deviations, deviations)
        return np.asarray(self.rng.gamma(1 + len(deviations) / 2, 1 / (0.1 + squares / 2)))


class MeanProduct:
    """The mean of users × itemsᵀ over many samples, held at low rank.

    Averaging each table alone would not do: the samples' axes turn as the chain runs.
    """

    def __init__(self, users: Side, items: Side, rank: int) -> None:
        self.rank, self.count = rank, 0
        # What is cut away should be where few ratings are asked for.
        self.weights = [
            np.sqrt(side.counts[:, None] + 5, dtype=np.float32) for side in (users, items)
        ]
        self.left: list[Array] = []
        self.right: list[Array] = []

    def add(self, users: Array, items: Array) -> None:
        self.left.append(users * self.weights[0])
        self.right.append(items * self.weights[1])
        self.count += 1
        if len(self.left) > 4:
            left, right = truncate(np.hstack(self.left), np.hstack(self.right), 2 * self.rank)
            self.left, self.right = [left], [right]

    def tables(self) -> tuple[Array, Array]:
        left, right = truncate(np.hstack(self.left), np.hstack(self.right), self.rank)
        share = np.float32(self.count**-0.5)
        return left * share / self.weights[0], right * share / self.weights[1]


def _who_rated_what(ratings: csr_array, rng: np.random.Generator) -> Array:
    """For each row, a summary of which columns it has, with a mean squared length of 1."""
    counts = np.diff(ratings.indptr)
    values = np.repeat(np.maximum(counts, 1).astype(np.float32) ** -0.5, counts)
    values *= (np.maximum(np.bincount(ratings.indices), 1).astype(np.float32) ** -0.25)[
        ratings.indices
    ]
    pattern = csr_array((values, ratings.indices, ratings.indptr), shape=ratings.shape)
    features = leading_components(pattern, COMPONENTS, rng)
    return features / np.float32(np.linalg.norm(features) / len(features) ** 0.5 or 1)
