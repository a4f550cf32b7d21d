"""Scoring many users at once from arrays. The macros in `sql/scores/` give the same numbers."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from recdb.shapes.arrays import Floats, Integers, Mask, with_values
from recdb.shapes.factors import Factors
from recdb.shapes.neighbors import ItemNeighbors, UserNeighbors
from recdb.shapes.ranking import ItemRanking

if TYPE_CHECKING:  # Kernels are imported where they are called: numba takes a while to load.
    from recdb.kernels.link_scores import Product

Shape = ItemRanking | ItemNeighbors | UserNeighbors | Factors

_PAIRS_AT_ONCE = 8192


def top_lists(
    shape: Shape,
    histories: csr_array,
    users: Integers,
    n: int,
    allowed: Mask | None = None,
    include_seen: bool = False,
    ratings: csr_array | None = None,
) -> tuple[Integers, Floats]:
    """The `n` best items for each of `users` and their scores, padded with -1 and NaN.

    `histories` has one row for each of `users`; `ratings`, with all users, is for `UserNeighbors`.
    Lists are best first, with ties by item position.
    """
    from recdb.kernels.compiling import Rows, plain
    from recdb.kernels.heaps import Heaps
    from recdb.kernels.inner_products import best_products
    from recdb.kernels.link_scores import best_linked

    users = np.asarray(users, np.intp)
    allowed = np.ones(histories.shape[1], bool) if allowed is None else allowed
    if not (len(users) and n and allowed.any()):
        return np.full((len(users), n), -1), np.full((len(users), n), np.nan)
    seen = Rows.of(csr_array(histories.shape) if include_seen else histories)
    heaps = Heaps.empty(np.full(len(users), n))
    items, scores = heaps.tags.reshape(-1, n), heaps.scores.reshape(-1, n)
    if isinstance(shape, Factors):
        vectors = plain(shape.user_factors[users], np.float32)
        tables = plain(shape.item_factors, np.float32), plain(shape.item_bias, np.float32)
        best_products(vectors, *tables, np.flatnonzero(allowed & shape.known_items), seen, heaps)
        scores += shape.global_mean + shape.user_bias[users, None].astype(np.float64)
    else:
        alone = _unlinked_scores(shape, len(allowed))
        candidates = np.flatnonzero(allowed & ~np.isnan(alone))
        unlinked = candidates[np.argsort(-alone[candidates], kind="stable")]
        product = _product(shape, histories, users, ratings)
        best_linked(product, seen, allowed.astype(np.uint8), unlinked, heaps)
    order = np.lexsort((items, -scores))
    items = np.take_along_axis(items, order, axis=1)
    if isinstance(shape, ItemRanking):
        return items, np.where(items < 0, np.nan, shape.scores[items])
    return items, np.where(items < 0, np.nan, np.take_along_axis(scores, order, axis=1))


def pair_scores(
    shape: Shape,
    histories: csr_array,
    users: Integers,
    items: Integers,
    ratings: csr_array | None = None,
) -> Floats:
    """The score of each pair (users[k], items[k]), or NaN. Row u of `histories` is user u's."""
    users, items = np.asarray(users, np.intp), np.asarray(items, np.intp)
    if isinstance(shape, ItemRanking):
        return shape.scores[items].astype(np.float64)
    if isinstance(shape, Factors):
        return _factor_scores(shape, users, items)

    from recdb.kernels.compiling import Rows
    from recdb.kernels.link_scores import score_linked

    asked, counts = np.unique(users, return_counts=True)
    order = np.argsort(users, kind="stable")
    scores = _unlinked_scores(shape, histories.shape[1])[items]
    scores[np.diff(histories.indptr)[users] == 0] = np.nan
    starts = np.concatenate([[0], np.cumsum(counts)]).astype(np.uint64)
    wanted = Rows(starts, items[order].astype(np.uint32), scores[order])
    ratings = histories if ratings is None else ratings
    score_linked(_product(shape, histories[asked], asked, ratings), wanted)
    scores[order] = wanted.values
    return scores


def pair_estimates(
    shape: Shape,
    histories: csr_array,
    users: Integers,
    items: Integers,
    ratings: csr_array | None = None,
) -> Floats:
    """Like `pair_scores`, but estimated ratings, unclipped: all NaN if the model makes none."""
    if isinstance(shape, ItemRanking | Factors):
        if shape.estimates_ratings:
            return pair_scores(shape, histories, users, items)
    elif (baseline := shape.baseline) is not None:
        linked = pair_scores(replace(shape, vote=None), histories, users, items, ratings)
        biases = baseline.user_bias(histories)[users] + baseline.item_bias[items]
        return np.where(np.isnan(linked), baseline.global_mean + biases, linked)
    return np.full(len(users), np.nan)


def _factor_scores(shape: Factors, users: Integers, items: Integers) -> Floats:
    scores = shape.global_mean + shape.user_bias[users].astype(np.float64) + shape.item_bias[items]
    for start in range(0, len(users), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        vectors = shape.user_factors[users[part]], shape.item_factors[items[part]]
        scores[part] += np.einsum("ij,ij->i", *vectors, dtype=np.float64)
    return np.where(shape.known_items[items], scores, np.nan)


def _unlinked_scores(shape: ItemRanking | ItemNeighbors | UserNeighbors, items: int) -> Floats:
    """What each item scores with no link to the user, or NaN."""
    if isinstance(shape, ItemRanking):
        # Ranks stand in for the scores, which rounding could tie.
        ranks = np.unique(shape.scores, return_inverse=True)[1]
        return np.where(np.isnan(shape.scores), np.nan, ranks)
    if isinstance(shape, ItemNeighbors) and shape.prior is not None and shape.vote is not None:
        prior = shape.prior.astype(np.float64)
        return np.asarray(np.trunc(prior * 1e9 + np.copysign(0.5, prior)) / 1e9)
    return np.full(items, np.nan)


def _product(
    shape: ItemRanking | ItemNeighbors | UserNeighbors,
    histories: csr_array,
    users: Integers,
    ratings: csr_array | None,
) -> "Product":
    """The shape's formula as a product of two sparse matrices, with one row for each user."""
    from recdb.kernels.compiling import Rows
    from recdb.kernels.link_scores import MEAN_BY_LEFT, MEAN_BY_RIGHT, SUM, Product

    rows, items = histories.shape
    kind, divisors = SUM, np.ones(rows)
    row_offsets, item_offsets = np.zeros(rows), np.zeros(items)
    if isinstance(shape, ItemRanking):
        # Every user, even with no history, has one key, which links to nothing.
        left, right = csr_array(np.ones((rows, 1))), csr_array((1, items))
        item_offsets = _unlinked_scores(shape, items)
    else:
        rated = histories if isinstance(shape, ItemNeighbors) else ratings
        if rated is None:
            raise ValueError("Scoring from user neighbours needs all the ratings.")
        if shape.vote is not None:
            counted = with_values(rated, shape.vote.of(rated.data))
        elif (baseline := shape.baseline) is not None:
            counted = baseline.residuals(rated)
            kind = MEAN_BY_RIGHT if isinstance(shape, ItemNeighbors) else MEAN_BY_LEFT
            divisors = np.full(rows, float(baseline.damping))
            row_offsets = baseline.global_mean + baseline.user_bias(histories)
            item_offsets = baseline.item_bias.astype(np.float64)
        else:
            raise ValueError("A neighbour model needs a vote or a baseline.")
        if isinstance(shape, UserNeighbors):
            left, right = shape.lists.matrix()[users], counted
        else:
            left, right = counted, shape.links
            if shape.vote is not None:
                divisors = np.diff(histories.indptr) ** float(shape.history_power)
                if shape.prior is not None:
                    item_offsets = np.nan_to_num(shape.prior.astype(np.float64))
    sides = Rows.of(left, np.float64), Rows.of(right, np.float64)
    return Product(*sides, kind, divisors, row_offsets, item_offsets)
