from typing import Annotated

import numpy as np
from pydantic import Field

from recdb.errors import UnsuitableDataError
from recdb.models._ratings import liking, require_feedback
from recdb.models._recency import recent_likes
from recdb.models.base import Model, Search
from recdb.shapes import ItemRanking, TrainingData


class Trending(Model):
    """Rank items by their recent high ratings. A very busy user counts no more than a keen one.

    The same list for everyone. It needs timestamps. No size limit.
    """

    half_life: Annotated[float, Search(0.005, 0.3, log=True)] = Field(
        default=0.05,
        gt=0,
        description="A rating counts half once this share of all ratings has come after it.",
    )

    def fit(self, data: TrainingData) -> ItemRanking:
        require_feedback(data)
        if np.isneginf(data.time_range[1]):
            raise UnsuitableDataError("the ratings have no timestamps")
        recent, ever = recent_likes(data, liking(data), self.half_life)
        return ItemRanking(np.where(ever > 0, recent, np.nan))
