"""The most similar columns of a sparse matrix, without a dense matrix of all pairs."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recdb.kernels.column_pairs import JACCARD, PEARSON, PRODUCT, Formula, Kept, compare_all
from recdb.kernels.compiling import Array, Rows
from recdb.kernels.heaps import Heaps
from recdb.kernels.runs import runs, starts_of
from recdb.kernels.threads import even_spans, map_in_parallel

_LINKS_AT_ONCE = 30_000
"""Few enough to stay in the cache."""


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

    def compare(sizes: Array) -> Kept:
        counters = np.zeros((2, count), np.int32)
        kept = Kept(Heaps.empty(sizes), np.full(count, -np.inf), counters[0], counters[1])
        compare_all(columns, rows, formula, kept, split)
        return kept

    # Keeping all takes a first pass, which only counts.
    sizes = np.full(count, min(keep, count)) if keep else compare(np.zeros(count, int)).offers
    return _collect(compare(sizes).heaps, order)


def _prepare(by_column: csr_array, measure: Measure) -> Formula:
    """The formula for a measure; the columns' values become the ones that it sums."""
    sizes = np.diff(by_column.indptr).astype(np.float64)
    kind, scales = PRODUCT, np.ones(len(sizes))
    if measure.name == "cosine":
        squares = np.zeros(len(sizes))
        starts = by_column.indptr[:-1][sizes > 0]
        squares[sizes > 0] = np.add.reduceat(np.square(by_column.data, dtype=np.float64), starts)
        scales = 1 / np.sqrt(np.where(squares > 0, squares, np.nan))
    elif measure.name == "pearson":
        kind = PEARSON
        # Taking off a typical value keeps float32 sums of whole and half stars exact.
        sample = np.sort(by_column.data[:: by_column.nnz // 1000 + 1])
        by_column.data -= sample[len(sample) // 2] if len(sample) else 0
    elif measure.name == "jaccard":
        kind, scales = JACCARD, sizes
    else:
        by_column.data[:] = 1
        if measure.name == "lift":
            scales = math.sqrt(by_column.shape[1]) / np.maximum(sizes, 1)
    least = max(measure.min_overlap, 2 if kind == PEARSON else 1)
    return Formula(kind, np.float32(least), float(measure.shrinkage), scales)


def _collect(heaps: Heaps, order: Array) -> Neighbors:
    """The filled places of the heaps, with columns back in their own order."""
    ranks = np.argsort(order)
    room = np.diff(heaps.starts)[ranks]
    bands = even_spans(starts_of(room), len(heaps.tags) // _LINKS_AT_ONCE + 2)

    def collect(band: slice) -> tuple[Array, ...]:
        places = runs(heaps.starts[ranks[band]], room[band])
        owners = np.repeat(np.arange(band.stop - band.start), room[band])
        filled = heaps.tags[places] >= 0
        places, owners = places[filled], owners[filled]
        # The order inside a heap depends on which thread came first.
        places = places[np.argsort(owners << 32 | order[heaps.tags[places] >> 32])]
        tags = heaps.tags[places]
        return (
            np.bincount(owners, minlength=band.stop - band.start),
            order[tags >> 32].astype(np.int32),
            heaps.scores[places].astype(np.float32),
            tags.astype(np.int32),
        )

    sizes, *links = map(np.concatenate, zip(*map_in_parallel(collect, bands), strict=True))
    return Neighbors(starts_of(sizes), *links)
