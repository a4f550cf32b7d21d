"""The most similar columns of a sparse matrix, without a dense matrix of all pairs.

Columns are taken most-rated first, and each is compared with those before it. So every pair is
summed once, and most sums land on the few popular columns, which stay in the cache.
"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recdb.kernels.compiling import Array, Rows, kernel, subroutine
from recdb.kernels.heaps import Heaps, exchange, offer
from recdb.kernels.threads import even_spans, in_parallel
from recdb.kernels.vectors import as_vectors, load, padded_table, prefetch, store

# The sums kept for a pair, as the powers of x and y in each: n, Σxy, Σx, Σy, Σx², Σy².
_POWERS = ((0, 0), (1, 1), (1, 0), (0, 1), (2, 0), (0, 2))
_PRODUCT, _JACCARD, _PEARSON = range(3)
_NO_SPREAD = 1e-5  # A variance under this share of the squares is float32's rounding.


@dataclass(frozen=True)
class Measure:
    """A similarity of two columns, times n ÷ (n + shrinkage) for their n shared rows.

    `overlap` is n itself, and `lift` is n × rows ÷ (entries of one × entries of the other).
    """

    name: Literal["cosine", "pearson", "jaccard", "overlap", "lift"]
    min_overlap: int = 1
    shrinkage: float = 0


class Neighbors(NamedTuple):
    """Column c has `others`, `weights` and `overlaps` from `starts[c]` up to `starts[c + 1]`."""

    starts: Array
    others: Array
    weights: Array
    overlaps: Array


class _Formula(NamedTuple):
    kind: int
    min_overlap: float
    shrinkage: float
    scales: Array
    """For each column: its size for Jaccard, else what multiplies its products."""


class _Kept(NamedTuple):
    heaps: Heaps
    floors: Array
    """The worst score in each heap, packed together for the test that most pairs fail."""

    locks: Array
    offers: Array


def nearest_columns(
    matrix: csr_array,
    measure: Measure,
    keep: int,
    *,
    popularity: Array | None = None,
    split: int | None = None,
) -> Neighbors:
    """For each column, the `keep` others of highest similarity; 0 keeps all that share a row.

    Ties go to the higher `popularity` (by default the number of entries), then to the earlier
    column. With `split`, the columns before it are compared only with those from it on, and the
    reverse: that is one block of a matrix which no process holds whole.
    """
    by_column = csr_array(matrix.T, dtype=np.float32)
    count = by_column.shape[0]
    popularity = np.diff(by_column.indptr) if popularity is None else popularity
    order = np.lexsort((-popularity, np.arange(count) >= (split or 0)))
    by_column = by_column[order]
    formula = _prepare(by_column, measure)
    columns, rows = Rows.of(by_column), Rows.of(csr_array(by_column.T))

    def compare(sizes: Array) -> _Kept:
        counters = np.zeros((2, count), np.int32)
        kept = _Kept(Heaps.empty(sizes), np.full(count, -np.inf), counters[0], counters[1])
        _compare_all(columns, rows, formula, kept, split)
        return kept

    # Keeping all takes a first pass, which only counts.
    sizes = np.full(count, min(keep, count)) if keep else compare(np.zeros(count, int)).offers
    return _collect(compare(sizes).heaps, order)


def _prepare(by_column: csr_array, measure: Measure) -> _Formula:
    """The formula for a measure; the columns' values become the ones that it sums."""
    sizes = np.diff(by_column.indptr).astype(np.float64)
    kind, scales = _PRODUCT, np.ones(len(sizes))
    if measure.name == "cosine":
        squares = np.zeros(len(sizes))
        starts = by_column.indptr[:-1][sizes > 0]
        squares[sizes > 0] = np.add.reduceat(np.square(by_column.data, dtype=np.float64), starts)
        scales = 1 / np.sqrt(np.where(squares > 0, squares, np.nan))
    elif measure.name == "pearson":
        kind = _PEARSON
        # Taking off a typical value keeps float32 sums of whole and half stars exact.
        sample = np.sort(by_column.data[:: by_column.nnz // 1000 + 1])
        by_column.data -= sample[len(sample) // 2] if len(sample) else 0
    elif measure.name == "jaccard":
        kind, scales = _JACCARD, sizes
    else:
        by_column.data[:] = 1
        if measure.name == "lift":
            scales = math.sqrt(by_column.shape[1]) / np.maximum(sizes, 1)
    return _Formula(kind, float(max(measure.min_overlap, 1)), float(measure.shrinkage), scales)


def _compare_all(
    columns: Rows, rows: Rows, formula: _Formula, kept: _Kept, split: int | None
) -> None:
    count = len(formula.scales)
    width = 8 if formula.kind == _PEARSON else 2
    # Rows 0 to 2 mark the lanes that hold 1, x and x²; rows 3 to 5 those with 1, y and y².
    lanes = np.zeros((6, width), np.float32)
    for lane, (x_power, y_power) in enumerate(_POWERS[:width]):
        lanes[x_power, lane] = lanes[3 + y_power, lane] = 1

    def compare(span: slice) -> None:
        sums = padded_table(span.stop, width).reshape(-1, width)
        met = np.empty(span.stop + 1, np.uint32)
        first, limit = (span.start, count) if split is None else (max(span.start, split), split)
        scratch = (as_vectors(sums), sums, met)
        _compare(first, span.stop, limit, columns, rows, as_vectors(lanes), *scratch, formula, kept)

    # A column costs its entries, and a pass over the columns before it.
    effort = columns.starts + np.arange(count + 1) ** 2 / 400
    in_parallel(compare, even_spans(effort, int(min(effort[-1] // 20_000 + 4, 1000))))


def _collect(heaps: Heaps, order: Array) -> Neighbors:
    """The filled places of the heaps, with columns back in their own order."""
    filled = np.flatnonzero(heaps.tags >= 0)
    starts = np.searchsorted(filled, heaps.starts)
    shape = (len(order), len(order))
    others = order.astype(np.int32)[heaps.tags[filled] >> 32]
    places = csr_array((filled, others, starts), shape=shape)[np.argsort(order)]
    return Neighbors(
        places.indptr,
        places.indices.astype(np.int32),
        heaps.scores[places.data].astype(np.float32),
        heaps.tags[places.data].astype(np.int32),
    )


@subroutine
def _similarity(formula: _Formula, sums: Array, column: int, other: int) -> float:
    """The similarity of a pair from its sums, or NaN where it has none."""
    n, xy = np.float64(sums[other, 0]), np.float64(sums[other, 1])
    if formula.kind == _PRODUCT:
        above, below = xy * (formula.scales[column] * formula.scales[other]), 1.0
    elif formula.kind == _JACCARD:
        above, below = n, formula.scales[column] + formula.scales[other] - n
    else:
        x, y = np.float64(sums[other, 2]), np.float64(sums[other, 3])
        xx, yy = n * sums[other, 4], n * sums[other, 5]
        varies = (xx - x * x > _NO_SPREAD * xx) & (yy - y * y > _NO_SPREAD * yy)
        above, below = n * xy - x * y, math.sqrt((xx - x * x) * (yy - y * y)) if varies else np.nan
    return np.float64(np.float32(above * n / (below * (n + formula.shrinkage))))


@kernel
def _compare(
    first: int,
    last: int,
    limit: int,
    columns: Rows,
    rows: Rows,
    lanes: Array,
    vectors: Array,
    sums: Array,
    met: Array,
    formula: _Formula,
    kept: _Kept,
) -> None:
    """Offer each pair of a column from `first` to `last` and an earlier one below `limit`.

    `vectors` and `sums` are two views of one table of zeros, and are left so.
    """
    one, ahead = np.uint64(1), np.uint64(4)
    zero = load(vectors, 0)
    row_starts, row_columns, row_values = rows
    floors = kept.floors
    for column in range(first, last):
        bound = np.uint32(column if column < limit else limit)
        begin, end = columns.starts[column], columns.starts[column + 1]
        events = np.uint64(0)
        for entry in range(begin, end):
            if entry + ahead < end:
                soon = row_starts[columns.columns[entry + ahead]]
                prefetch(row_columns, soon)
                prefetch(row_values, soon)
            x = columns.values[entry]
            of_x = (load(lanes, 2) * x + load(lanes, 1)) * x + load(lanes, 0)
            a, b, c = of_x * load(lanes, 5), of_x * load(lanes, 4), of_x * load(lanes, 3)
            at = start = row_starts[columns.columns[entry]]
            # The row holds this column too, so the walk ends inside the row.
            while row_columns[at] < bound:
                other, y = row_columns[at], row_values[at]
                store(vectors, other, load(vectors, other) + ((a * y + b) * y + c))
                at += one
            events += at - start

        found = np.uint64(0)
        if events * np.uint64(4) > bound:
            for place in range(np.uint64(bound)):
                met[found] = place
                found += np.uint64(sums[place, 0] > 0)
        else:  # Walking the rows again beats a pass over all columns. A minus marks those met.
            for entry in range(begin, end):
                for again in range(row_starts[columns.columns[entry]], row_starts[-1]):
                    other = met[found] = row_columns[again]
                    if other >= bound:
                        break
                    found += np.uint64(sums[other, 0] > 0)
                    sums[other, 0] = -abs(sums[other, 0])

        for place in range(found):
            other = met[place]
            overlap = sums[other, 0] = abs(sums[other, 0])
            weight = _similarity(formula, sums, column, other)
            store(vectors, other, zero)
            wanted = (weight >= floors[column]) | (weight >= floors[other])
            if wanted & (overlap >= formula.min_overlap):
                owner, partner = np.int64(column), np.int64(other)
                for _ in range(2):
                    if weight >= floors[owner]:
                        while exchange(kept.locks, owner, 1):
                            pass
                        kept.offers[owner] += 1
                        if len(kept.heaps.tags):
                            tag = partner << 32 | np.int64(overlap)
                            floors[owner] = offer(kept.heaps, owner, weight, tag)
                        exchange(kept.locks, owner, 0)
                    owner, partner = partner, owner
