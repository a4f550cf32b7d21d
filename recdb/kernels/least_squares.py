"""Alternating least squares, by a few conjugate-gradient steps for each user and item.

Takács, Pilászy and Tikk 2011, "Applications of the conjugate gradient method for implicit feedback
collaborative filtering". Both tables are turned so that the fixed one's Gram matrix is diagonal:
the term for all unrated items then costs one multiplication, and preconditions the steps well.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recdb.kernels.compiling import Array, Rows, kernel, subroutine
from recdb.kernels.threads import even_spans, in_parallel, serial_blas, spans
from recdb.kernels.vectors import as_vectors, dot, load, prefetch, store

_STEPS = 2
_BATCH = 32


class Side(NamedTuple):
    """The users or the items."""

    table: Array
    """Padded. Columns after the factors may hold a bias, and a 1 that meets the other's bias."""

    free: Array
    """For each column, 1 if it is solved for and 0 if it stays."""

    penalties: Array


def alternate(
    matrix: csr_array,
    users: Side,
    items: Side,
    factors: int,
    rounds: Iterable[float],
    *,
    implicit: bool,
) -> None:
    """Improve both tables in place. Each of `rounds` is a number that multiplies its penalties.

    Explicit: the matrix holds the values to fit. Implicit: every cell is fitted, to 1 where the
    matrix is positive and else to 0, with weight 1 + |value|.
    """
    by_user, by_item = Rows.of(matrix), Rows.of(csr_array(matrix.T))
    with serial_blas():
        for firmness in rounds:
            _improve(by_item, items, users, factors, firmness, implicit)
            _improve(by_user, users, items, factors, firmness, implicit)


def _improve(
    rows: Rows, solved: Side, fixed: Side, factors: int, firmness: float, implicit: bool
) -> None:
    gram = _gram(fixed.table)
    squares, axes = np.linalg.eigh(gram[:factors, :factors])
    turn = np.eye(len(gram), dtype=np.float32)
    turn[:factors, :factors] = axes
    tables = (solved.table, fixed.table)
    parts = [table[span] for table in tables for span in spans(len(table), 1024)]
    in_parallel(lambda part: np.matmul(part, turn, out=part), parts)

    squares = np.append(np.maximum(squares, 0), gram.diagonal()[factors:])
    lanes = np.array([solved.free, squares * implicit, squares / len(fixed.table)], np.float32)
    penalties = solved.penalties * np.float32(firmness)
    vectors = [as_vectors(table) for table in (*tables, lanes)]
    weight = np.abs(rows.values[:: len(rows.values) // 1000 + 1]).mean() if implicit else 1
    masses = np.diff(rows.starts).astype(np.float32) * weight

    def solve(span: slice) -> None:
        scratch = np.empty(_BATCH, np.float32)
        _solve(span.start, span.stop, rows, penalties, masses, implicit, scratch, *vectors)

    in_parallel(solve, even_spans(rows.starts, min(len(rows.values) // 60_000 + 2, 128)))


def _gram(table: Array) -> Array:
    parts = [table[span] for span in spans(len(table), max(2048, len(table) // 16))]
    grams = np.empty((len(parts), table.shape[1], table.shape[1]), np.float32)
    in_parallel(lambda n: np.matmul(parts[n].T, parts[n], out=grams[n]), range(len(parts)))
    return np.asarray(grams.sum(axis=0, dtype=np.float64))


@subroutine
def _pull(
    rows: Rows, row: int, fixed: Array, x: Any, implicit: bool, aim: bool, scratch: Array
) -> Any:
    """Σ (target − weight × y · x) × y over a row's entries; without `aim`, the targets are 0."""
    starts, columns, values = rows
    zero, one, batch = np.float32(0), np.float32(1), np.uint64(_BATCH)
    total, begin, last = x * zero, starts[row], starts[row + 1]
    # Two loops over a batch, because x and the total do not fit into the registers together.
    while begin < last:
        end = begin + batch if begin + batch < last else last
        for entry in range(begin, end):
            value = values[entry]
            weight = abs(value) if implicit else one
            target = (one + value if value > zero else zero) if implicit else value
            product = dot(load(fixed, columns[entry]), x)
            scratch[entry - begin] = (target if aim else zero) - weight * product
        for entry in range(begin, end):
            if entry + batch < len(columns):
                prefetch(fixed, columns[entry + batch])
            total = total + load(fixed, columns[entry]) * scratch[entry - begin]
        begin = end
    return total


@kernel
def _solve(
    first: int,
    last: int,
    rows: Rows,
    penalties: Array,
    masses: Array,
    implicit: bool,
    scratch: Array,
    solved: Array,
    fixed: Array,
    lanes: Array,
) -> None:
    """`lanes` holds which columns are free, the Gram diagonal, and a fixed row's mean squares."""
    for row in range(first, last):
        x = load(solved, row)
        diagonal = load(lanes, 1) + penalties[row]
        easing = load(lanes, 0) / (diagonal + load(lanes, 2) * masses[row])
        residual = _pull(rows, row, fixed, x, implicit, True, scratch) - diagonal * x
        direction = residual * easing
        size = dot(residual, direction)
        for _ in range(_STEPS):
            if size < 1e-18:
                break
            image = diagonal * direction - _pull(
                rows, row, fixed, direction, implicit, False, scratch
            )
            step = size / dot(direction, image)
            x = x + direction * step
            residual = residual - image * step
            before, size = size, dot(residual, residual * easing)
            direction = residual * easing + direction * (size / before)
        store(solved, row, x)
