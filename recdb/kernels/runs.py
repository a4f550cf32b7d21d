"""Positions in the arrays of a sparse matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def starts_of(counts: NDArray[Any]) -> NDArray[Any]:
    """The row starts of a sparse matrix. Wider ones than needed would make scipy copy indices."""
    starts = np.concatenate([[0], np.cumsum(counts)])
    return starts.astype(np.int32) if starts[-1] < 2**31 else starts


def runs(firsts: NDArray[Any], lengths: NDArray[Any]) -> NDArray[Any]:
    """The numbers from each of `firsts` on, as many as `lengths` says, end to end."""
    starts = starts_of(lengths)
    return np.asarray(np.repeat(firsts - starts[:-1], lengths) + np.arange(starts[-1]))
