"""How kernels are compiled, and the form in which they take sparse matrices.

Kernels allocate nothing and call no NumPy function on arrays, which keeps compiling quick. Their
indices are unsigned, which spares each access the test for a negative index.
"""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar, cast

import numba
import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csr_array

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_SOURCES = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
_EDITION = hashlib.sha256(_SOURCES).hexdigest()[:8]


def kernel(function: Function) -> Function:
    """Compile on the first call, and cache beside the source or else in the user's cache folder."""
    # numba files the code by this name, and would miss a change to a subroutine in another file.
    function.__qualname__ += f"_{_EDITION}"
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Neither place can be written to.
        return cast(Function, numba.njit(**_OPTIONS)(function))


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call."""
    options = {"no_cpython_wrapper": True, "forceinline": True, **_OPTIONS}
    return cast(Function, numba.njit(**options)(function))


def plain(array: Array, dtype: DTypeLike) -> Array:
    """The array in the one layout that kernels are compiled for, copied only if need be."""
    return np.require(array, dtype, ["C", "W"])


class Rows(NamedTuple):
    """A CSR matrix: row r has `columns` and `values` from `starts[r]` up to `starts[r + 1]`."""

    starts: Array
    columns: Array
    values: Array

    @classmethod
    def of(cls, matrix: csr_array, dtype: DTypeLike = np.float32) -> Self:
        return cls(
            matrix.indptr.astype(np.uint64),
            plain(matrix.indices, np.int32).view(np.uint32),
            plain(matrix.data, dtype),
        )
