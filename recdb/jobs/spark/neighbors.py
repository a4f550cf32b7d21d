"""Nearest neighbours by blocks: the best within each pair of blocks, then the best of those."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from recdb.jobs.spark.blocks import Blocks
from recdb.jobs.spark.cluster import Cluster
from recdb.jobs.spark.files import (
    Arrays,
    columns_of,
    map_scratch,
    numbered,
    read_result,
    write_result,
    write_scratch,
)
from recdb.kernels.compiling import Array, kernel
from recdb.kernels.heaps import Heaps, offer
from recdb.kernels.similarity import Measure, nearest_columns
from recdb.shapes import NeighborLists
from recdb.shapes.arrays import Integers


def nearest_in_blocks(
    cluster: Cluster, blocks: Blocks, measure: Measure, keep: int, order: Integers, size: int
) -> NeighborLists:
    """Lists for `size` positions. `order` has the position of each rank; ties go by rank."""
    offers, results = cluster.new_path("offers"), cluster.new_path("neighbors")
    pairs = blocks.pairs
    cluster.each(lambda task: _compare(blocks, *pairs[task], measure, keep, offers), len(pairs))
    blocks.remove()
    cluster.each(lambda block: _merge(blocks, block, keep, offers, results), blocks.count)
    for pair in pairs:
        numbered(offers, *pair).unlink()

    tables = [read_result(numbered(results, block)) for block in range(blocks.count)]
    links = columns_of(pa.concat_tables(tables))
    del tables
    order = order.astype(np.int32)
    cells = order[links.pop("rank")], order[links.pop("other_rank")]
    places = csr_array((np.arange(len(cells[0])), cells), shape=(size, size))
    weights, overlaps = links["weight"][places.data], links["overlap"][places.data]
    return NeighborLists(places.indptr, places.indices, weights, overlaps)


def _compare(blocks: Blocks, one: int, other: int, measure: Measure, keep: int, to: Path) -> None:
    ranks, split = blocks.ranks(one), None
    if other != one:
        ranks, split = np.concatenate([ranks, blocks.ranks(other)]), len(ranks)
    matrix = blocks.side_by_side(one, other)
    found = nearest_columns(matrix, measure, keep, popularity=-ranks, split=split)
    write_scratch(
        numbered(to, one, other),
        starts=found.starts.astype(np.int64),
        weights=found.weights,
        # Heaps prefer the lower tag, which is the lower rank.
        tags=ranks[found.others].astype(np.int64) << 32 | found.overlaps,
    )


def _merge(blocks: Blocks, block: int, keep: int, offers: Path, to: Path) -> None:
    ranks = blocks.ranks(block)

    def offers_from(other: int) -> Arrays:
        stored = map_scratch(numbered(offers, *sorted((block, other))))
        own = slice(len(ranks) + 1) if block <= other else slice(-len(ranks) - 1, None)
        return stored | {"starts": stored["starts"][own]}

    offered = np.sum([np.diff(offers_from(n)["starts"]) for n in range(blocks.count)], axis=0)
    heaps = Heaps.empty(np.minimum(offered, keep) if keep else offered)
    for stored in map(offers_from, range(blocks.count)):
        _offer_all(stored["starts"], stored["weights"], stored["tags"], heaps)
    links = {
        "rank": np.repeat(ranks, np.diff(heaps.starts)),
        "other_rank": (heaps.tags >> 32).astype(np.int32),
        "weight": heaps.scores.astype(np.float32),
        "overlap": heaps.tags.astype(np.int32),
    }
    write_result(numbered(to, block), pa.table(links))


@kernel
def _offer_all(starts: Array, weights: Array, tags: Array, heaps: Heaps) -> None:
    for row in range(len(starts) - 1):
        for entry in range(starts[row], starts[row + 1]):
            offer(heaps, row, np.float64(weights[entry]), tags[entry])
