"""The items with the largest inner product for each user, exactly, without scoring them all.

Items go by in tiles, the most promising first. A user skips each tile where, by the Cauchy–Schwarz
inequality, no item can enter their list (Teflioudi et al. 2015, "LEMP").
"""

import numpy as np

from recdb.kernels.compiling import Array, Rows, kernel
from recdb.kernels.heaps import Heaps, offer
from recdb.kernels.threads import in_parallel, serial_blas, spans

_USERS_A_TASK = 512
_ITEMS_A_TILE = 256
_STRIDE = 32


def best_products(
    users: Array, items: Array, biases: Array, candidates: Array, seen: Rows, heaps: Heaps
) -> None:
    """Fill each user's heap with the unseen candidates of highest `user · item + bias`."""
    user_norms = np.sqrt(np.einsum("ij,ij->i", users, users))
    item_norms = np.sqrt(np.einsum("ij,ij->i", items, items)) * 1.001  # Room for rounding.
    promise = biases[candidates] + np.median(user_norms) * item_norms[candidates]
    order = candidates[np.argsort(-promise, kind="stable")]
    tiles = [order[span] for span in spans(len(order), _ITEMS_A_TILE)]
    tables = [np.ascontiguousarray(items[tile].T) for tile in tiles]
    tile_biases = [biases[tile] for tile in tiles]
    top_norms = np.array([item_norms[tile].max() for tile in tiles])
    top_biases = np.array([part.max() + 1e-6 * np.abs(part).max() for part in tile_biases])
    place_of = np.full(len(items), len(tiles) * _ITEMS_A_TILE)
    place_of[order] = np.arange(len(order))

    def fill(span: slice) -> None:
        rows = np.arange(span.start, span.stop)
        marks = np.zeros((len(rows), len(tiles) * _ITEMS_A_TILE // 8 + 1), np.uint8)
        _mark_seen(span.start, seen, place_of, marks)
        floors = np.full(len(rows), -np.inf, np.float32)
        for number, tile in enumerate(tiles):
            hopeful = rows[user_norms[span] * top_norms[number] + top_biases[number] >= floors]
            if len(hopeful):
                products = (users[span] if len(hopeful) == len(rows) else users[hopeful]) @ tables[
                    number
                ]
                where = (span.start, hopeful, number * _ITEMS_A_TILE, tile)
                _sift(*where, products, tile_biases[number], marks, floors, heaps)

    with serial_blas():
        in_parallel(fill, spans(len(users), _USERS_A_TASK))


@kernel
def _mark_seen(first: int, seen: Rows, place_of: Array, marks: Array) -> None:
    for row in range(len(marks)):
        for entry in range(seen.starts[first + row], seen.starts[first + row + 1]):
            place = place_of[seen.columns[entry]]
            marks[row, place >> 3] |= 1 << (place & 7)


@kernel
def _sift(
    first: int,
    rows: Array,
    offset: int,
    tile: Array,
    products: Array,
    biases: Array,
    marks: Array,
    floors: Array,
    heaps: Heaps,
) -> None:
    for line in range(len(rows)):
        row = rows[line] - first
        floor = floors[row]
        for start in range(0, len(tile), _STRIDE):
            begin = np.uint64(start)
            end = np.uint64(start + _STRIDE if start + _STRIDE < len(tile) else len(tile))
            # This count has no branch, so it runs many lanes at a time, and mostly finds nothing.
            hits = np.int32(0)
            for column in range(begin, end):
                hits = np.int32(hits + np.int32(products[line, column] + biases[column] >= floor))
            if hits:
                for column in range(begin, end):
                    score = products[line, column] + biases[column]
                    place = offset + np.int64(column)
                    if score >= floor and not marks[row, place >> 3] >> (place & 7) & 1:
                        floor = np.float32(
                            offer(heaps, first + row, np.float64(score), tile[column])
                        )
        floors[row] = floor
