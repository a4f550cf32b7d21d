"""From each pair of columns to its sums, its similarity and a place in both columns' lists.

Each column is compared with those before it, so every pair is summed once. With the most-rated
columns first, most sums land on the same few, which stay in the cache.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from recdb.kernels.compiling import Array, Rows, kernel, subroutine
from recdb.kernels.heaps import Heaps, exchange, offer
from recdb.kernels.threads import even_spans, in_parallel
from recdb.kernels.vectors import as_vectors, lane, load, padded_table, prefetch, store

# The sums kept for a pair, as the powers of x and y in each: n, Σxy, Σx, Σy, Σx², Σy².
_POWERS = ((0, 0), (1, 1), (1, 0), (0, 1), (2, 0), (0, 2))
PRODUCT, JACCARD, PEARSON = range(3)
_BINS = 256
_NO_SPREAD = 1e-5  # A variance under this share of the squares is float32's rounding.


class Formula(NamedTuple):
    kind: int
    min_overlap: np.float32
    shrinkage: float
    scales: Array
    """For each column: its size for Jaccard, else what multiplies its products."""


class _Work(NamedTuple):
    """One task's scratch."""

    lanes: Array
    """Six vectors, which mark the lanes that hold 1, x and x², then those with 1, y and y²."""

    sums: Array
    """A vector for each other column. All are zero between two columns."""

    met: Array
    met_sums: Array
    weights: Array
    bins: Array


class Kept(NamedTuple):
    heaps: Heaps
    floors: Array
    """The worst score in each heap, packed together for the test that most pairs fail."""

    locks: Array
    offers: Array


def compare_all(columns: Rows, rows: Rows, formula: Formula, kept: Kept, split: int | None) -> None:
    count = len(formula.scales)
    width = 8 if formula.kind == PEARSON else 2
    lanes = np.zeros((6, width), np.float32)
    for place, (x_power, y_power) in enumerate(_POWERS[:width]):
        lanes[x_power, place] = lanes[3 + y_power, place] = 1

    def compare(span: slice) -> None:
        size = span.stop + 1
        sums, met_sums = (
            as_vectors(padded_table(size, width).reshape(-1, width)) for _ in range(2)
        )
        met, weights = np.empty(size, np.uint32), np.empty(size, np.float32)
        work = _Work(as_vectors(lanes), sums, met, met_sums, weights, np.zeros(_BINS + 1, np.int64))
        first, limit = (span.start, count) if split is None else (max(span.start, split), split)
        _compare(first, span.stop, limit, columns, rows, formula, work, kept)

    # A column costs its entries, and a pass over the columns before it.
    effort = columns.starts + np.arange(count + 1) ** 2 / 400
    in_parallel(compare, even_spans(effort, int(min(effort[-1] // 20_000 + 4, 1000))))


@subroutine
def _add_up(column: int, bound: np.uint32, columns: Rows, rows: Rows, work: _Work) -> np.uint64:
    """Sum a column's pairs with the columns below `bound`; return how many terms there were."""
    lanes, sums = work.lanes, work.sums
    starts, others, values = rows
    one, ahead, terms = np.uint64(1), np.uint64(4), np.uint64(0)
    end = columns.starts[column + 1]
    for entry in range(columns.starts[column], end):
        if entry + ahead < end:
            soon = starts[columns.columns[entry + ahead]]
            prefetch(others, soon)
            prefetch(values, soon)
        x = columns.values[entry]
        of_x = (load(lanes, 2) * x + load(lanes, 1)) * x + load(lanes, 0)
        a, b, c = of_x * load(lanes, 5), of_x * load(lanes, 4), of_x * load(lanes, 3)
        at = start = starts[columns.columns[entry]]
        # The row holds this column too, so the walk ends inside the row.
        while others[at] < bound:
            other, y = others[at], values[at]
            store(sums, other, load(sums, other) + ((a * y + b) * y + c))
            at += one
        terms += at - start
    return terms


@subroutine
def _similarity(formula: Formula, sums: Any, scale: float, other_scale: float) -> float:
    """The similarity of a pair from its sums, or NaN where it has none."""
    n, xy = np.float64(lane(sums, 0)), np.float64(lane(sums, 1))
    if formula.kind == PRODUCT:
        above, below = xy * (scale * other_scale), 1.0
    elif formula.kind == JACCARD:
        above, below = n, scale + other_scale - n
    else:
        x, y = np.float64(lane(sums, 2)), np.float64(lane(sums, 3))
        xx, yy = n * lane(sums, 4), n * lane(sums, 5)
        varies = (xx - x * x > _NO_SPREAD * xx) & (yy - y * y > _NO_SPREAD * yy)
        above, below = n * xy - x * y, math.sqrt((xx - x * x) * (yy - y * y) if varies else np.nan)
    return np.float32(above * n / (below * (n + formula.shrinkage)))  # type: ignore[return-value]


@kernel
def _compare(
    first: int,
    last: int,
    limit: int,
    columns: Rows,
    rows: Rows,
    formula: Formula,
    work: _Work,
    kept: Kept,
) -> None:
    """Offer each pair of a column from `first` to `last` and an earlier one below `limit`."""
    sums, met, met_sums, weights, bins = work[1:]
    zero, floors, scales = load(sums, 0), kept.floors, formula.scales
    for column in range(first, last):
        bound = np.uint32(column if column < limit else limit)
        found = np.uint64(0)
        if _add_up(column, bound, columns, rows, work) * np.uint64(3) > bound:
            for place in range(np.uint64(bound)):
                found += _take(work, place, found, formula.min_overlap, zero)
        else:  # With so few terms, walking the rows again beats a pass over all columns.
            for entry in range(columns.starts[column], columns.starts[column + 1]):
                at = rows.starts[columns.columns[entry]]
                while rows.columns[at] < bound:
                    found += _take(
                        work, np.uint64(rows.columns[at]), found, formula.min_overlap, zero
                    )
                    at += np.uint64(1)
        scale = scales[column]
        for place in range(found):
            weights[place] = _similarity(formula, load(met_sums, place), scale, scales[met[place]])

        # A histogram bounds this column's list from below, which spares most offers to its heap.
        least, room = -np.inf, kept.heaps.starts[column + 1] - kept.heaps.starts[column]
        for place in range(found):
            if weights[place] >= 1 / _BINS:
                bins[np.int64(weights[place] * _BINS if weights[place] < 1 else _BINS)] += 1
        for level in range(_BINS, 0, -1):
            if 0 < room <= bins[level]:
                least = level / _BINS
            room -= bins[level]
            bins[level] = 0

        for place in range(found):
            weight = np.float64(weights[place])
            if (weight >= least) | (weight >= floors[met[place]]):
                owner, partner = np.int64(met[place]), np.int64(column)
                for _ in range(1 + (weight >= least)):
                    if weight >= floors[owner]:
                        while exchange(kept.locks, owner, 1):
                            pass
                        kept.offers[owner] += 1
                        if len(kept.heaps.tags):
                            tag = partner << 32 | np.int64(lane(load(met_sums, place), 0))
                            floors[owner] = offer(kept.heaps, owner, weight, tag)
                        exchange(kept.locks, owner, 0)
                    owner, partner = partner, owner


@subroutine
def _take(
    work: _Work, other: int | np.uint64, found: np.uint64, least: np.float32, zero: Any
) -> np.uint64:
    """Move a pair's sums to the end of the list of those met; return 1 if they are to stay."""
    sums = load(work.sums, other)
    work.met[found] = other
    store(work.met_sums, found, sums)
    store(work.sums, other, zero)
    return np.uint64(lane(sums, 0) >= least)
