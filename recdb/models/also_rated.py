from typing import Literal

from pydantic import Field

from recdb.kernels.similarity import Measure
from recdb.models._neighborhood import neighbor_memory
from recdb.models._ratings import require_feedback
from recdb.models.base import Model
from recdb.shapes import ItemNeighbors, TrainingData, Vote


class AlsoRated(Model):
    """People who rated this also rated: link items by the raters they share, whatever the rating.

    Linden, Smith and York 2003, "Amazon.com recommendations: item-to-item collaborative filtering".
    Time grows with the sum of each user's ratings squared: seconds for 25 million ratings.
    """

    measure: Literal["count", "lift"] = Field(
        default="count",
        description="The number of shared raters, or that number over what chance would give.",
    )
    neighbors: int = Field(
        default=100, ge=0, description="How many links each item keeps; 0 keeps all."
    )
    min_co_ratings: int | None = Field(
        default=None,
        ge=1,
        description="Pairs with fewer shared raters are not linked. Unset, it is 1 for count, and "
        "5 for lift, which chance inflates among rare items.",
    )

    def fit(self, data: TrainingData) -> ItemNeighbors:
        require_feedback(data)
        lists = data.nearest(lambda ratings: ratings, self.pair_measure(), self.neighbors)
        return ItemNeighbors(lists, per_candidate=False, vote=Vote(low=1, high=1))

    def pair_measure(self) -> Measure:
        if self.measure == "lift":
            return Measure("lift", self.min_co_ratings or 5)
        return Measure("overlap", self.min_co_ratings or 1)

    def memory_needed(self, data: TrainingData) -> int:
        least = self.pair_measure().min_overlap
        return neighbor_memory(data.item_counts, data.user_counts, self.neighbors, least)
