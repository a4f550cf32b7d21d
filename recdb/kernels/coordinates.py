"""Fitting each user's or item's vector one coordinate at a time.

With noise this is a Gibbs sampler; with a floor of zero, non-negative least squares.
"""

import math
from typing import NamedTuple

import numpy as np

from recdb.kernels.compiling import Array, Rows, kernel
from recdb.kernels.threads import even_spans, in_parallel
from recdb.kernels.vectors import LANES, as_vectors, dot, load, padded_table, prefetch, store


class Prior(NamedTuple):
    """What each coordinate is pulled toward, and how hard: two float32 tables like the solved one.

    A coordinate with infinite precision stays as it is.
    """

    means: Array
    precisions: Array


def sweep(
    rows: Rows,
    solved: Array,
    fixed: Array,
    prior: Prior,
    trust: tuple[Array, Array],
    *,
    noise: Array | None = None,
    overshoot: float = 0.0,
    floor: float = -math.inf,
) -> Array:
    """Update every coordinate of `solved` once, and return each row's squared error.

    An entry weighs its row's `trust` times its column's; in the errors, only its column's.
    `noise` holds a standard normal number for each coordinate. A step goes past the best value by
    `overshoot` of the way there, with less noise to match: the samples keep their distribution and
    repeat each other less (Adler 1981, "Over-relaxation method for the Monte Carlo evaluation of
    the partition function for multiquadratic actions").
    """
    errors = np.zeros(len(solved), np.float32)
    roots = tuple(np.sqrt(side, dtype=np.float32) for side in trust)
    draws = np.zeros_like(solved) if noise is None else noise * np.float32(1 - overshoot**2) ** 0.5
    tables = (solved, fixed, as_vectors(solved), as_vectors(fixed))

    def work(span: slice) -> None:
        longest = int(np.diff(rows.starts[span.start : span.stop + 1]).max())
        scratch = padded_table((solved.shape[1] + 1) * (longest // LANES + 2), LANES)
        views = scratch.reshape(-1), as_vectors(scratch)
        steps = (draws, 1.0 + overshoot, floor)
        _sweep(span.start, span.stop, rows, *tables, prior, roots, *steps, *views, errors)

    in_parallel(work, even_spans(rows.starts, len(rows.values) // 30_000 + 2))
    return errors


@kernel
def _sweep(
    first: int,
    last: int,
    rows: Rows,
    solved: Array,
    fixed: Array,
    solved_vectors: Array,
    fixed_vectors: Array,
    prior: Prior,
    roots: tuple[Array, ...],
    noise: Array,
    reach: float,
    floor: float,
    numbers: Array,
    packs: Array,
    errors: Array,
) -> None:
    """`numbers` and `packs` view one scratch: a line of errors, then a line for each coordinate."""
    starts, columns, values = rows
    width, lanes = np.uint64(solved.shape[1]), np.uint64(LANES)
    one, ahead = np.uint64(1), np.uint64(4)
    zero = load(packs, 0)
    for row in range(first, last):
        begin, count = starts[row], starts[row + 1] - starts[row]
        length = count // lanes + one
        for line in range(one, width + one + one):
            store(packs, line * length - one, zero)
        x = load(solved_vectors, row)
        for entry in range(count):
            if entry + ahead < count:
                prefetch(fixed_vectors, columns[begin + entry + ahead])
            column = columns[begin + entry]
            root = roots[0][row] * roots[1][column]
            numbers[entry] = root * (values[begin + entry] - dot(x, load(fixed_vectors, column)))
            for factor in range(width):
                numbers[(factor + one) * length * lanes + entry] = root * fixed[column, factor]

        for factor in range(width):
            precision, old = prior.precisions[row, factor], solved[row, factor]
            if precision == np.inf:
                continue
            line = (factor + one) * length
            squares = slopes = zero
            for pack in range(length):
                y = load(packs, line + pack)
                squares, slopes = squares + y * y, slopes + y * load(packs, pack)
            curvature = precision + dot(squares, zero + 1)
            pull = dot(slopes, zero + 1) + precision * (prior.means[row, factor] - old)
            new = old + (reach * pull + noise[row, factor] * math.sqrt(curvature)) / curvature
            solved[row, factor] = new if new > floor else floor
            change = solved[row, factor] - old
            for pack in range(length):
                store(packs, pack, load(packs, pack) - load(packs, line + pack) * change)

        for pack in range(length):
            errors[row] += dot(load(packs, pack), load(packs, pack))
        errors[row] /= roots[0][row] * roots[0][row]
