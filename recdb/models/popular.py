import numpy as np

from recdb.models._ratings import require_feedback
from recdb.models.base import Model
from recdb.shapes import ItemRanking, TrainingData


class Popular(Model):
    """Rank items by how many users rated them.

    The same list for everyone, and the baseline that any other model must beat. No size limit.
    """

    def fit(self, data: TrainingData) -> ItemRanking:
        require_feedback(data)
        return ItemRanking(np.where(data.item_counts > 0, data.item_counts, np.nan))
