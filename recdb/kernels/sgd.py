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
from recdb.kernels.vectors import LANES, as_vectors, dot, load, padded_table, store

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
    moved = Side(as_vectors(table.reshape(-1, LANES)), items.biases[order], items.penalties[order])

    grid = _cut(ratings, block_of, place_of)
    packed = users._replace(factors=as_vectors(users.factors.reshape(-1, LANES)))
    visit = partial(_visit, packed, moved, np.uint64(width // LANES))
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
def _visit(users: Side, items: Side, packs: np.uint64, rate: np.float32, cell: _Cell) -> None:
    """Both tables come cut into registers, `packs` to a row."""
    size = len(cell.users)
    half = (size + 1) // 2
    zero = load(users.factors, 0) * 0
    at, product = np.uint64(0), np.float32(0)
    # Turns alternate between the cell's halves, and so between two users. Each turn can then find
    # the next one's product as it goes, and the processor never waits for one. Turn 0 only does so.
    for turn in range(size + 1 if size else 0):
        ahead = np.uint64((turn >> 1) + (turn & 1) * half if turn < size else 0)
        user, item = cell.users[at], cell.items[at]
        pace = rate if turn else np.float32(0)
        step = pace * (cell.ratings[at] - users.biases[user] - items.biases[item] - product)
        user_kept = np.float32(1) - pace * users.penalties[user]
        item_kept = np.float32(1) - pace * items.penalties[item]
        users.biases[user] = users.biases[user] * user_kept + step
        items.biases[item] = items.biases[item] * item_kept + step
        u, i = user * packs, item * packs
        next_u, next_i = cell.users[ahead] * packs, cell.items[ahead] * packs
        products = zero
        for pack in range(packs):
            p, q = load(users.factors, u + pack), load(items.factors, i + pack)
            store(users.factors, u + pack, p * user_kept + q * step)
            store(items.factors, i + pack, q * item_kept + p * step)
            p, q = load(users.factors, next_u + pack), load(items.factors, next_i + pack)
            products = products + p * q
        at, product = ahead, dot(products, zero + 1)
