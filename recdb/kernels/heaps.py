"""Keeping the best few of many scores, for many rows at once."""

from typing import Any, NamedTuple, Self

import numpy as np
from numba import types
from numba.extending import intrinsic

from recdb.kernels.compiling import Array, subroutine


class Heaps(NamedTuple):
    """One heap for each row, with its worst entry first. Of equal scores the lower tag is better.

    That order is total, so what a heap keeps does not depend on the order of the offers.
    """

    starts: Array
    scores: Array
    tags: Array

    @classmethod
    def empty(cls, sizes: Array) -> Self:
        starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)
        return cls(starts, np.full(starts[-1], -np.inf), np.full(starts[-1], -1, np.int64))


@subroutine
def offer(heaps: Heaps, row: int | np.int64, score: float, tag: np.int64) -> float:
    """Put an entry in place of the row's worst if it is better; return the worst score left."""
    starts, scores, tags = heaps
    root, end = np.uint64(starts[row]), np.uint64(starts[row + 1])
    if (score < scores[root]) | ((score == scores[root]) & (tag >= tags[root])):
        return scores[root]  # type: ignore[no-any-return]
    one = np.uint64(1)
    hole, child = root, root + one
    while child < end:
        right = child + np.uint64(child + one < end)
        left_score, right_score = scores[child], scores[right]
        tied = (right_score == left_score) & (tags[right] > tags[child])
        child += np.uint64((right_score < left_score) | tied)
        if (score < scores[child]) | ((score == scores[child]) & (tag > tags[child])):
            break
        scores[hole], tags[hole] = scores[child], tags[child]
        hole, child = child, child + child - root + one
    scores[hole], tags[hole] = score, tag
    return scores[root]  # type: ignore[no-any-return]


@intrinsic  # type: ignore[untyped-decorator]
def exchange(typing: Any, flags: Any, index: Any, value: Any) -> Any:
    """Atomically set an int32 flag and return what it was: a lock for heaps that threads share."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(flags)(context, builder, arguments[0])
        place = builder.gep(array.data, [arguments[1]])
        return builder.atomic_rmw("xchg", place, arguments[2], "acq_rel")

    return types.int32(flags, types.intp, types.int32), emit
