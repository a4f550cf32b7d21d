"""Write a fitted shape into its tables."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa

from recdb.shapes import Factors, ItemNeighbors, ItemRanking, NeighborLists, Shape, UserNeighbors
from recdb.shapes.arrays import Floats, Integers
from recdb.store.matrix import Axis, Matrix
from recdb.store.session import Session

SHAPE_NAMES = {
    ItemRanking: "ranking",
    ItemNeighbors: "item_neighbors",
    UserNeighbors: "user_neighbors",
    Factors: "factors",
}


def parameters_of(shape: Shape) -> dict[str, Any]:
    """The shape's numbers that belong to no user or item. `sql/derived/served.sql` reads them."""
    plain = {"averages": False, "history_power": 0, "has_biases": False}
    if isinstance(shape, ItemRanking):
        return plain | {"estimates_ratings": shape.estimates_ratings}
    if isinstance(shape, Factors):
        return plain | {
            "estimates_ratings": shape.estimates_ratings,
            "has_biases": bool(shape.item_bias.any() or shape.user_bias.any()),
            "global_mean": float(shape.global_mean),
            "folding": asdict(shape.folding),
        }
    parameters: dict[str, Any] = plain | (asdict(shape.vote) if shape.vote else {"averages": True})
    parameters["estimates_ratings"] = parameters["has_biases"] = shape.baseline is not None
    if shape.baseline is not None:
        for name in ("global_mean", "user_damping", "damping"):
            parameters[name] = float(getattr(shape.baseline, name))
    if isinstance(shape, ItemNeighbors):
        parameters["liked_from"] = dislikes_below(shape)
        parameters |= {"per_candidate": shape.per_candidate, "history_power": shape.history_power}
    return parameters


def dislikes_below(shape: Shape) -> float:
    """The rating under which one counts against the items linked to it."""
    if not isinstance(shape, ItemNeighbors) or shape.vote is None or shape.vote.low >= 0:
        return -math.inf
    return math.expm1(shape.vote.center) if shape.vote.logarithmic else shape.vote.center


def write_shape(draft: Session, version: int, shape: Shape, matrix: Matrix) -> None:
    if isinstance(shape, ItemRanking):
        scored = ~np.isnan(shape.scores)
        keys, scores = matrix.items.keys[scored], shape.scores[scored]
        _add(draft, "item_terms", version, item_key=keys, prior=scores)
    elif isinstance(shape, Factors):
        known = shape.known_items
        keys, vectors = matrix.items.keys[known], _lists(shape.item_factors[known])
        bias = shape.item_bias[known]
        _add(draft, "item_factors", version, item_key=keys, bias=bias, factors=vectors)
        write_user_factors(draft, version, matrix.users, shape.user_factors, shape.user_bias)
    elif isinstance(shape, ItemNeighbors):
        _write_item_neighbors(draft, version, shape, matrix)
    else:
        _write_user_neighbors(draft, version, shape, matrix)


def write_user_factors(
    draft: Session, version: int, users: Axis, vectors: Floats, biases: Floats
) -> None:
    _add(draft, "user_terms", version, user_key=users.keys, bias=biases, factors=_lists(vectors))


def _write_item_neighbors(
    draft: Session, version: int, shape: ItemNeighbors, matrix: Matrix
) -> None:
    keys, lists = matrix.items.keys, shape.lists
    sources, targets = _owners(lists), lists.others
    if shape.per_candidate:
        sources, targets = targets, sources
    bias = shape.baseline.item_bias if shape.baseline else None
    _add(
        draft,
        "item_links",
        version,
        from_key=keys[sources],
        to_key=keys[targets],
        weight=lists.weights,
        co_rating_count=lists.co_counts,
        from_bias=None if bias is None else bias[sources],
        to_bias=None if bias is None or shape.vote else bias[targets],
    )
    prior = None if shape.prior is None else pa.array(shape.prior, mask=np.isnan(shape.prior))
    if prior is not None or bias is not None:
        _add(draft, "item_terms", version, item_key=keys, prior=prior, bias=bias)


def _write_user_neighbors(
    draft: Session, version: int, shape: UserNeighbors, matrix: Matrix
) -> None:
    keys, lists, baseline = matrix.users.keys, shape.lists, shape.baseline
    _add(
        draft,
        "user_links",
        version,
        to_key=keys[_owners(lists)],
        from_key=keys[lists.others],
        weight=lists.weights,
        co_rating_count=lists.co_counts,
    )
    bias = baseline.item_bias if baseline else np.zeros(len(matrix.items))
    _add(draft, "item_terms", version, item_key=matrix.items.keys, bias=bias)


def _owners(lists: NeighborLists) -> Integers:
    return np.repeat(np.arange(len(lists.starts) - 1, dtype=np.int32), np.diff(lists.starts))


def _lists(vectors: Floats) -> pa.Array:
    flat = np.ascontiguousarray(vectors, np.float32).ravel()
    return pa.FixedSizeListArray.from_arrays(flat, vectors.shape[1])


def _add(draft: Session, table: str, version: int, **columns: Any) -> None:
    rows = pa.table({name: values for name, values in columns.items() if values is not None})
    with draft.holding(new_rows=rows):
        draft.run(f"shapes/add_{table}", version=version)
