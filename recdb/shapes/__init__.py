"""What a model reads, and the four shapes that it can return.

Users and items are positions here, in the order of their ids. Each shape has its tables, a
scoring macro in `sql/scores/`, and an array scorer that a test holds equal to the macro.
"""

from recdb.shapes.factors import Factors, FoldIn
from recdb.shapes.neighbors import (
    Baseline,
    ItemNeighbors,
    NeighborLists,
    UserNeighbors,
    Vote,
)
from recdb.shapes.ranking import ItemRanking
from recdb.shapes.scoring import Shape, pair_estimates, pair_scores, top_lists
from recdb.shapes.training_data import TrainingData

__all__ = [
    "Baseline",
    "Factors",
    "FoldIn",
    "ItemNeighbors",
    "ItemRanking",
    "NeighborLists",
    "Shape",
    "TrainingData",
    "UserNeighbors",
    "Vote",
    "pair_estimates",
    "pair_scores",
    "top_lists",
]
