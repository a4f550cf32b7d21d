"""Weighted links between items or between users, and how they combine into scores."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from recdb.shapes.arrays import Floats, Integers, by_entry, with_values


@dataclass(frozen=True)
class NeighborLists:
    """The list of row r is `others[starts[r]:starts[r + 1]]`, in any order, never r itself."""

    starts: Integers
    others: Integers
    weights: Floats
    co_counts: Integers | None = None

    def matrix(self) -> csr_array:
        """The weights as a square sparse matrix, with one row for each list."""
        size = len(self.starts) - 1
        return csr_array((self.weights, self.others, self.starts), shape=(size, size))


@dataclass(frozen=True)
class Vote:
    """What a rating counts for: clip((rating − center) × slope, low, high).

    With `logarithmic`, ln(1 + rating) stands in for the rating. The default is the rating itself.
    """

    center: float = 0
    slope: float = 1
    low: float = -math.inf
    high: float = math.inf
    logarithmic: bool = False

    def of(self, ratings: Floats) -> Floats:
        """The vote of each rating, in float64."""
        votes = np.array(ratings, np.float64)
        if self.logarithmic:
            np.log1p(votes, out=votes)
        votes -= self.center
        votes *= self.slope
        return np.clip(votes, self.low, self.high, out=votes)


@dataclass(frozen=True)
class Baseline:
    """What a neighbour model needs to estimate ratings.

    baseline(u, i) = global_mean + item_bias[i] + user_bias(u)
    user_bias(u)   = Σ (rating − global_mean − item_bias) ÷ (user_damping + ratings of u)
    estimate(u, i) = baseline(u, i) + Σ weight × (rating − its baseline) ÷ (damping + Σ |weight|)
    """

    global_mean: float
    item_bias: Floats
    user_damping: float
    damping: float

    def user_bias(self, histories: csr_array) -> Floats:
        """The bias of each row's user; 0 for an empty history."""
        totals = with_values(histories, self._above_items(histories)).sum(axis=1)
        counts = self.user_damping + np.diff(histories.indptr)
        return np.asarray(totals / np.where(counts > 0, counts, 1))

    def residuals(self, histories: csr_array) -> csr_array:
        """Each rating less its baseline, in float64."""
        biases = by_entry(histories, self.user_bias(histories))
        return with_values(histories, np.subtract(self._above_items(histories), biases, out=biases))

    def _above_items(self, histories: csr_array) -> Floats:
        expected = (self.global_mean + self.item_bias.astype(np.float64))[histories.indices]
        return np.asarray(np.subtract(histories.data, expected, out=expected))


@dataclass(frozen=True)
class ItemNeighbors:
    """score = prior + Σ vote × weight ÷ (length of the history) ^ history_power.

    The sum runs over the history items linked to the candidate. A candidate with no such link is
    scored only if there is a prior, and an empty history scores nothing.
    """

    lists: NeighborLists
    per_candidate: bool
    """True if a row lists the history items that speak for it; False if it lists candidates."""

    vote: Vote | None
    """None scores linked candidates by the baseline's estimate instead."""

    baseline: Baseline | None = None
    prior: Floats | None = None
    """NaN marks an item with no prior: it counts as 0, and the item is scored only if linked."""

    history_power: float = 0
    details: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def links(self) -> csr_array:
        """The weights as history items × candidates."""
        return csr_array(self.lists.matrix().T) if self.per_candidate else self.lists.matrix()


@dataclass(frozen=True)
class UserNeighbors:
    """score = Σ vote × weight, over the user's neighbours who rated the candidate."""

    lists: NeighborLists
    vote: Vote | None
    """None scores those candidates by the baseline's estimate instead."""

    baseline: Baseline | None = None
    details: dict[str, Any] = field(default_factory=dict)
