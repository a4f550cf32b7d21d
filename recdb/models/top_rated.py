from typing import Annotated

import numpy as np
from pydantic import Field

from recdb.models._ratings import require_ratings
from recdb.models.base import Model, Search
from recdb.shapes import ItemRanking, TrainingData


class TopRated(Model):
    """Rank items by mean rating, pulled toward the global mean while ratings are few.

    The same list for everyone. No size limit.
    """

    damping: Annotated[float, Search(1, 200, log=True)] = Field(
        default=10, ge=0, description="Imagined average ratings added to each item."
    )
    min_ratings: int = Field(
        default=1, ge=1, description="Items with fewer ratings are left to the fallback."
    )

    def fit(self, data: TrainingData) -> ItemRanking:
        require_ratings(data)
        counts = np.where(data.item_counts >= self.min_ratings, data.item_counts, np.nan)
        means = (data.item_totals + self.damping * data.global_mean) / (counts + self.damping)
        return ItemRanking(means, estimates_ratings=True)
