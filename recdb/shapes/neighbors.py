"""Weighted links between items or between users, and how they combine into scores."""

import math
from dataclasses import dataclass, field
from typing import Any

from recdb.shapes.arrays import Floats, Integers


@dataclass(frozen=True)
class NeighborLists:
    """The list of row r is `others[starts[r]:starts[r + 1]]`, in any order, never r itself."""

    starts: Integers
    others: Integers
    weights: Floats
    co_counts: Integers | None = None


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


@dataclass(frozen=True)
class UserNeighbors:
    """score = Σ vote × weight, over the user's neighbours who rated the candidate."""

    lists: NeighborLists
    vote: Vote | None
    """None scores those candidates by the baseline's estimate instead."""

    baseline: Baseline | None = None
    details: dict[str, Any] = field(default_factory=dict)
