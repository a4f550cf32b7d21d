"""EASE's closed form: from votes to their Gram matrix, to its inverse, to pruned weights."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.sparse import csr_array, vstack

from recdb.kernels.compiling import Array, Rows, kernel
from recdb.kernels.threads import even_spans, in_parallel, serial_blas, spans

_TILE = 384


def ease_weights(votes: csr_array, regularization: float, keep: int) -> csr_array:
    """History items × candidates, from users × items; see `weights_from_gram`."""
    users, items = votes.shape
    if 2 * users > items:
        return weights_from_gram(gram(votes), regularization, keep)
    # With few users, Woodbury's identity gets there through their smaller Gram matrix.
    by_item = csr_array(votes.T, dtype=np.float32)
    solved = by_item @ _invert(gram(by_item), regularization)
    diagonal = 1 - by_item.multiply(solved).sum(axis=1)
    solved = np.ascontiguousarray(solved.T)
    return _prune(lambda span: -(by_item[span] @ solved), diagonal, keep)


def gram(matrix: csr_array) -> Array:
    """The lower triangle of matrixᵀ × matrix. Those of several blocks of rows add up."""
    by_column = csr_array(matrix.T)
    columns = Rows.of(by_column)
    rows = Rows.of(matrix if matrix.has_sorted_indices else matrix.sorted_indices())
    products = np.zeros((matrix.shape[1], matrix.shape[1]), np.float32)
    in_parallel(
        lambda span: _add_products(span.start, span.stop, columns, rows, products),
        even_spans(by_column.indptr, matrix.nnz // 50_000 + 2),
    )
    return products


def weights_from_gram(lower: Array, regularization: float, keep: int) -> csr_array:
    """Each item's `keep` weights of largest size (0 keeps all). The Gram matrix is overwritten."""
    inverse = _invert(lower, regularization)
    return _prune(lambda span: inverse[span], inverse.diagonal().copy(), keep)


def _invert(matrix: Array, regularization: float) -> Array:
    """Turn a lower triangle, plus `regularization` on its diagonal, into its whole inverse.

    Symmetric Gauss–Jordan elimination by tiles: as few operations as LAPACK's Cholesky route, but
    with results that do not depend on the number of threads.
    """
    size = len(matrix)
    # A smaller penalty than this would be lost in float32's rounding.
    matrix.flat[:: size + 1] += max(regularization, 1e-4 * matrix.diagonal().max())
    tiles = spans(size, _TILE)

    def eliminate(pivot: slice, panel: Array, inverse: Array, tile: slice) -> None:
        if tile == pivot:
            matrix[tile, : tile.start] = inverse @ panel[: tile.start].T
            matrix[tile, tile] = -inverse
            return
        scaled = panel[tile] @ inverse
        for part in spans(tile.stop, 4 * _TILE):
            matrix[tile, part] -= scaled @ panel[part].T
        if tile.start > pivot.start:
            matrix[tile, pivot] = scaled

    def mirror(tile: slice) -> None:
        matrix[tile, : tile.stop] *= -1
        matrix[: tile.start, tile] = matrix[tile, : tile.start].T

    with serial_blas():
        for pivot in tiles:
            corner = np.tril(matrix[pivot, pivot]).astype(np.float64)
            inverse = np.linalg.inv(corner + np.tril(corner, -1).T).astype(np.float32)
            panel = np.vstack([matrix[pivot, : pivot.start].T, matrix[pivot.start :, pivot]])
            in_parallel(partial(eliminate, pivot, panel, inverse), reversed(tiles))
    in_parallel(mirror, tiles)
    return matrix


def _prune(inverse_rows: Callable[[slice], Array], diagonal: Array, keep: int) -> csr_array:
    size = len(diagonal)
    tiles = spans(size, 128)
    parts: dict[int, csr_array] = {}
    scales = (-1 / np.maximum(diagonal, 1e-12)).astype(np.float32)

    def prune(tile: slice) -> None:
        weights = inverse_rows(tile) * scales
        np.fill_diagonal(weights[:, tile], 0)
        sizes = np.abs(weights)
        least = np.partition(sizes, -keep, axis=1)[:, [-keep]] if 0 < keep < size else 0
        kept = (sizes >= least) & (sizes > 0)
        if keep:  # Items with the same raters tie; the earlier ones stay.
            for row in np.flatnonzero(np.count_nonzero(kept, axis=1) > keep):
                found = np.flatnonzero(kept[row])
                kept[row, found[np.argsort(-sizes[row, found], kind="stable")[keep:]]] = False
        places = np.flatnonzero(kept)
        starts = np.searchsorted(places, np.arange(len(weights) + 1) * size).astype(np.int32)
        entries = (weights.take(places), (places % size).astype(np.int32), starts)
        parts[tile.start] = csr_array(entries, shape=weights.shape)

    in_parallel(prune, tiles)
    return vstack([parts[tile.start] for tile in tiles], format="csr")


@kernel
def _add_products(first: int, last: int, columns: Rows, rows: Rows, products: Array) -> None:
    for column in range(first, last):
        for entry in range(columns.starts[column], columns.starts[column + 1]):
            row, x = columns.columns[entry], columns.values[entry]
            for at in range(rows.starts[row], rows.starts[row + 1]):
                if rows.columns[at] > column:
                    break
                products[column, rows.columns[at]] += x * rows.values[at]
