"""Scores from neighbour lists: each row of one sparse matrix times another."""

import math
from typing import NamedTuple

import numpy as np

from recdb.kernels.compiling import Array, Rows, kernel, subroutine
from recdb.kernels.heaps import Heaps, offer
from recdb.kernels.threads import even_spans, in_parallel

SUM, MEAN_BY_LEFT, MEAN_BY_RIGHT = range(3)


class Product(NamedTuple):
    """score = row_offsets + item_offsets + Σ left × right ÷ divisor, rounded to 9 decimals.

    The divisor is the row's own for `SUM`. For a mean, Σ |left| or Σ |right| is added to it.
    """

    left: Rows
    right: Rows
    kind: int
    divisors: Array
    row_offsets: Array
    item_offsets: Array


class _Sums(NamedTuple):
    totals: Array
    masses: Array
    linked: Array
    met: Array


def best_linked(
    product: Product, seen: Rows, allowed: Array, unlinked: Array, heaps: Heaps
) -> None:
    """Fill each row's heap from its linked items, and from `unlinked`, which is best first."""

    def fill(span: slice) -> None:
        scratch = _scratch(product)
        _best(span.start, span.stop, product, scratch, seen, allowed.copy(), unlinked, heaps)

    in_parallel(fill, _tasks(product))


def score_linked(product: Product, wanted: Rows) -> None:
    """Write the score of each wanted entry that has a link into `wanted.values`."""
    in_parallel(
        lambda span: _pick(span.start, span.stop, product, _scratch(product), wanted),
        _tasks(product),
    )


def _tasks(product: Product) -> list[slice]:
    return even_spans(product.left.starts, min(len(product.left.columns) // 10_000 + 1, 256))


def _scratch(product: Product) -> _Sums:
    items = len(product.item_offsets)
    return _Sums(
        np.zeros(items), np.zeros(items), np.zeros(items, np.uint8), np.empty(items + 1, np.uint32)
    )


@subroutine
def _add_up(product: Product, row: int, sums: _Sums) -> np.uint64:
    """Sum one row's links, list the items that they reach in `met`, and say how many there are."""
    left, right, kind = product.left, product.right, product.kind
    totals, masses, linked, met = sums
    found = np.uint64(0)
    for entry in range(left.starts[row], left.starts[row + 1]):
        key, value = left.columns[entry], left.values[entry]
        for link in range(right.starts[key], right.starts[key + 1]):
            item = right.columns[link]
            totals[item] += value * right.values[link]
            if kind != SUM:
                masses[item] += abs(value if kind == MEAN_BY_LEFT else right.values[link])
            met[found] = item
            found += np.uint64(linked[item] == 0)
            linked[item] = 1
    return found


@subroutine
def _score(product: Product, row: int, item: int, sums: _Sums) -> float:
    divisor = product.divisors[row] + sums.masses[item]
    share = sums.totals[item] / divisor if divisor > 0 else 0.0
    score = product.row_offsets[row] + product.item_offsets[item] + share
    # Halves round away from zero, as in SQL.
    return np.trunc(score * 1e9 + math.copysign(0.5, score)) / 1e9  # type: ignore[no-any-return]


@kernel
def _best(
    first: int,
    last: int,
    product: Product,
    sums: _Sums,
    seen: Rows,
    allowed: Array,
    unlinked: Array,
    heaps: Heaps,
) -> None:
    totals, masses, linked, met = sums
    for row in range(first, last):
        found = _add_up(product, row, sums)
        # Only the best few unlinked items can make the list, even if all seen ones are among them.
        spare = heaps.starts[row + 1] - heaps.starts[row]
        for entry in range(seen.starts[row], seen.starts[row + 1]):
            allowed[seen.columns[entry]] += 2
            spare += 1
        if product.left.starts[row] < product.left.starts[row + 1]:
            for place in range(len(unlinked)):
                if spare == 0:
                    break
                if not linked[unlinked[place]]:
                    met[found] = unlinked[place]
                    found += np.uint64(1)
                    spare -= 1
        floor = -np.inf
        for candidate in range(found):
            item = met[candidate]
            score = _score(product, row, item, sums)
            totals[item] = masses[item] = linked[item] = 0
            if score >= floor and allowed[item] == 1:
                floor = offer(heaps, row, score, np.int64(item))
        for entry in range(seen.starts[row], seen.starts[row + 1]):
            allowed[seen.columns[entry]] &= 1


@kernel
def _pick(first: int, last: int, product: Product, sums: _Sums, wanted: Rows) -> None:
    for row in range(first, last):
        found = _add_up(product, row, sums)
        for entry in range(wanted.starts[row], wanted.starts[row + 1]):
            if sums.linked[wanted.columns[entry]]:
                wanted.values[entry] = _score(product, row, wanted.columns[entry], sums)
        for candidate in range(found):
            item = sums.met[candidate]
            sums.totals[item] = sums.masses[item] = sums.linked[item] = 0
