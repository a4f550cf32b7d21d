"""`ease` and `hybrid`: executors add up the Gram matrix in tiles, and the driver inverts it."""

import numpy as np
from scipy.sparse import csr_array

from recdb.jobs.spark.blocks import Blocks
from recdb.jobs.spark.cluster import Cluster
from recdb.jobs.spark.data import SpreadData
from recdb.jobs.spark.files import numbered, read_array, write_array
from recdb.kernels.item_weights import gram, weights_from_gram
from recdb.models._ratings import liking
from recdb.models.ease import Ease
from recdb.models.hybrid import Hybrid
from recdb.shapes import ItemNeighbors
from recdb.shapes.arrays import Floats, with_values


def fit_ease(model: Ease, data: SpreadData) -> ItemNeighbors:
    items, vote = model.covered_items(data.item_counts), liking(data)

    def votes(ratings: csr_array) -> csr_array:
        return with_values(ratings, vote.of(ratings.data).astype(np.float32))

    squares = data.total(
        lambda part: np.square(votes(part.ratings)[:, items].data).sum(dtype=np.float64)
    )
    penalty = model.penalty(float(squares), len(data.user_counts))
    lower = _gram_in_tiles(data.cluster, data.blocks(votes, items))
    weights = weights_from_gram(lower, penalty, model.neighbors)
    del lower
    plain = model.shape(data, items, weights)
    return model.tilted(plain, data) if isinstance(model, Hybrid) else plain


def _gram_in_tiles(cluster: Cluster, blocks: Blocks) -> Floats:
    """The lower triangle."""
    path, pairs, step = cluster.new_path("gram"), blocks.pairs, blocks.count

    def add_up(task: int) -> None:
        one, other = pairs[task]
        products = gram(blocks.side_by_side(one, other))
        split = len(blocks.ranks(one))
        write_array(numbered(path, task), products if one == other else products[split:, :split])

    cluster.each(add_up, len(pairs))
    blocks.remove()
    lower = np.zeros((blocks.columns, blocks.columns), np.float32)
    for task, (one, other) in enumerate(pairs):
        tile = read_array(numbered(path, task))
        # The blocks interleave, so a tile lies half on each side of the diagonal.
        lower[other::step, one::step] = np.tril(tile)
        lower[one::step, other::step] += np.tril(tile.T, -1)
    return lower
