from recdb.models._neighborhood import Neighborhood, neighbor_memory
from recdb.shapes import ItemNeighbors, TrainingData


class ItemKnn(Neighborhood):
    """Recommend items that are rated like those the user has rated.

    Sarwar et al. 2001, "Item-based collaborative filtering recommendation algorithms". Time grows
    with the sum of each user's ratings squared: seconds for 25 million ratings. With neighbors=0,
    memory grows with the pairs of items that share a rater.
    """

    def fit(self, data: TrainingData) -> ItemNeighbors:
        baseline, vote = self.baseline(data), self.vote(data)
        values = self.compared_values(data, baseline)
        lists = data.nearest(values, self.pair_measure(), self.neighbors)
        return ItemNeighbors(lists, per_candidate=True, vote=vote, baseline=baseline)

    def memory_needed(self, data: TrainingData) -> int:
        return neighbor_memory(
            data.item_counts, data.user_counts, self.neighbors, self.min_co_ratings
        )
