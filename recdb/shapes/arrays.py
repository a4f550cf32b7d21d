"""The array types that shapes are made of, and two things done to sparse ones."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def with_values(matrix: csr_array, values: Floats) -> csr_array:
    """Other values in the same places. The index arrays are shared, so change neither in place."""
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def by_entry(matrix: csr_array, of_rows: NDArray[Any]) -> NDArray[Any]:
    """Each row's value, once for each of the row's entries."""
    return np.repeat(of_rows, np.diff(matrix.indptr))
