from recdb.models._neighborhood import Neighborhood, neighbor_memory
from recdb.shapes import TrainingData, UserNeighbors


class UserKnn(Neighborhood):
    """Recommend what the users with the most similar ratings liked.

    Resnick et al. 1994, "GroupLens: an open architecture for collaborative filtering of netnews".
    Time grows with the sum of each item's ratings squared: minutes for 160,000 users. With
    neighbors=0, memory grows with the pairs of users who share an item.
    """

    def fit(self, data: TrainingData) -> UserNeighbors:
        baseline, vote = self.baseline(data), self.vote(data)
        values = self.compared_values(data, baseline)
        lists = data.nearest(values, self.pair_measure(), self.neighbors, users=True)
        return UserNeighbors(lists, vote, baseline)

    def memory_needed(self, data: TrainingData) -> int:
        return neighbor_memory(
            data.user_counts, data.item_counts, self.neighbors, self.min_co_ratings
        )
