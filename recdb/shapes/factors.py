"""A vector and a bias for each user and each item."""

from dataclasses import dataclass, field
from typing import Any

from recdb.shapes.arrays import Floats, Mask


@dataclass(frozen=True)
class FoldIn:
    """How to find the vector of a user whom the fit did not see.

    Stored as JSON through pydantic's TypeAdapter: numbers, text, lists and dataclasses only.
    """

    regularization: float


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
