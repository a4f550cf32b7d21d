"""One score for each item, the same for every user."""

from dataclasses import dataclass, field
from typing import Any

from recdb.shapes.arrays import Floats


@dataclass(frozen=True)
class ItemRanking:
    scores: Floats
    """NaN marks an item that the model leaves to the fallback; it is not stored."""

    estimates_ratings: bool = False
    details: dict[str, Any] = field(default_factory=dict)
    """What the fit found out, for the `details` column of `models`."""
