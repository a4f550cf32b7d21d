"""Low-rank summaries of matrices that are too large to hold. Call these with serial BLAS."""

import numpy as np
from scipy.sparse import csr_array

from recdb.kernels.compiling import Array
from recdb.kernels.threads import even_spans, in_parallel


def leading_components(matrix: csr_array, count: int, rng: np.random.Generator) -> Array:
    """About the first `count` principal components of the rows: orthogonal columns of mean zero.

    Halko, Martinsson and Tropp 2011, "Finding structure with randomness".
    """
    transposed = csr_array(matrix.T)
    sketch = rng.standard_normal((matrix.shape[0], count), np.float32)
    for _ in range(3):
        basis, lengths = _principal(_times(transposed, sketch - sketch.mean(axis=0)))
        sketch = _times(matrix, basis / lengths)
    return _principal(sketch - sketch.mean(axis=0))[0]


def truncate(left: Array, right: Array, rank: int) -> tuple[Array, Array]:
    """Two tables of at most `rank` columns, whose product comes nearest to left × rightᵀ."""
    left_root, right_root = _root(left), _root(right)
    u, values, vt = np.linalg.svd(left_root.T @ right_root)
    kept = min(rank, np.count_nonzero(values > 1e-6 * values[0]))
    scales = values[:kept] ** -0.5
    to_left, to_right = right_root @ vt[:kept].T * scales, left_root @ u[:, :kept] * scales
    return left @ to_left.astype(np.float32), right @ to_right.astype(np.float32)


def _root(table: Array) -> Array:
    """A square matrix R with R × Rᵀ = tableᵀ × table."""
    squares, axes = np.linalg.eigh((table.T @ table).astype(np.float64))
    return np.asarray(axes * np.sqrt(np.maximum(squares, 0)))


def _principal(table: Array) -> tuple[Array, Array]:
    """The table turned to orthogonal columns, less the empty ones, and their lengths."""
    squares, axes = np.linalg.eigh((table.T @ table).astype(np.float64))
    kept = squares > max(1e-5 * squares.max(initial=0), 1e-9)
    return table @ axes[:, kept].astype(np.float32), np.sqrt(squares[kept]).astype(np.float32)


def _times(matrix: csr_array, table: Array) -> Array:
    product = np.empty((matrix.shape[0], table.shape[1]), np.float32)

    def multiply(span: slice) -> None:
        product[span] = matrix[span] @ table

    in_parallel(multiply, even_spans(matrix.indptr, matrix.nnz // 200_000 + 2))
    return product
