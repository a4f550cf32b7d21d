"""Biased matrix factorization by stochastic gradient descent.

Ratings are cut into a fixed grid of user and item blocks. Cells on one diagonal share no user and
no item, so threads never collide (Gemulla et al. 2011, "Large-scale matrix factorization with
distributed stochastic gradient descent").
"""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recdb.kernels.compiling import Array, kernel
from recdb.kernels.threads import even_spans, in_parallel
from recdb.kernels.vectors import as_vectors, dot, load, padded_table, prefetch, store

GRID = 8


class Side(NamedTuple):
    """The users or the items: a padded table of factors, and float32 arrays beside it."""

    factors: Array
    biases: Array
    penalties: Array
    """How hard each rating pulls its user's or item's factors and bias toward zero."""


class _Cell(NamedTuple):
    users: Array
    items: Array
    ratings: Array


def descend(
    ratings: csr_array, users: Side, items: Side, rates: Iterable[float], rng: np.random.Generator
) -> None:
    """Improve both sides in place, with one pass over the centred ratings for each rate."""
    count, width = items.factors.shape
    # Dealing the items out like cards, most-rated first, gives each block an equal share.
    block_of = np.empty(count, np.uint8)
    by_popularity = np.argsort(-np.bincount(ratings.indices, minlength=count), kind="stable")
    block_of[by_popularity] = np.arange(count) % GRID
    # A block's items then lie together, so that threads share no cache line either.
    order = by_popularity[np.argsort(block_of[by_popularity], kind="stable")]
    place_of = np.argsort(order).astype(np.uint32)
    table = padded_table(count, width)
    table[:] = items.factors[order]
    moved = Side(as_vectors(table), items.biases[order], items.penalties[order])

    grid = _cut(ratings, block_of, place_of)
    visit = partial(_visit, users._replace(factors=as_vectors(users.factors)), moved)
    for rate in rates:
        for shift in rng.permutation(GRID):
            diagonal = [cells[(row + shift) % GRID] for row, cells in enumerate(grid)]
            in_parallel(partial(visit, np.float32(rate)), diagonal)
    items.factors[order], items.biases[order] = table, moved.biases


def _cut(ratings: csr_array, block_of: Array, place_of: Array) -> list[list[_Cell]]:
    bands = even_spans(ratings.indptr, GRID)
    grid: list[list[_Cell]] = [[] for _ in bands]

    def cut_band(row: int) -> None:
        band = bands[row]
        starts = ratings.indptr[band.start : band.stop + 1]
        entries = slice(starts[0], starts[-1])
        users = np.repeat(np.arange(band.start, band.stop, dtype=np.uint32), np.diff(starts))
        blocks = block_of.take(ratings.indices[entries])
        whole = (users, place_of.take(ratings.indices[entries]), ratings.data[entries])
        for block in range(GRID):
            inside = np.flatnonzero(blocks == block)
            grid[row].append(_Cell(*(part.take(inside) for part in whole)))

    in_parallel(cut_band, range(len(bands)))
    return grid


@kernel
def _visit(users: Side, items: Side, rate: np.float32, cell: _Cell) -> None:
    size = len(cell.users)
    half = (size + 1) // 2
    for turn in range(size):
        # Taking turns between the two halves lets the processor overlap two users' steps.
        at = np.uint64((turn >> 1) + (turn & 1) * half)
        user, item = cell.users[at], cell.items[at]
        if turn + 16 < size:
            prefetch(items.factors, cell.items[at + np.uint64(4)])
            prefetch(users.factors, cell.users[at + np.uint64(4)])
        p, q = load(users.factors, user), load(items.factors, item)
        step = rate * (cell.ratings[at] - users.biases[user] - items.biases[item] - dot(p, q))
        user_kept = np.float32(1) - rate * users.penalties[user]
        item_kept = np.float32(1) - rate * items.penalties[item]
        users.biases[user] = users.biases[user] * user_kept + step
        items.biases[item] = items.biases[item] * item_kept + step
        store(users.factors, user, p * user_kept + q * step)
        store(items.factors, item, q * item_kept + p * step)
