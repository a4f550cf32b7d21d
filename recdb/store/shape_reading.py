"""Read a stored version back as a shape, laid out for today's users and items."""

import json
from dataclasses import fields
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from recdb.shapes import (
    Baseline,
    Factors,
    FoldIn,
    ItemNeighbors,
    ItemRanking,
    NeighborLists,
    Shape,
    UserNeighbors,
    Vote,
)
from recdb.shapes.arrays import Floats, Mask
from recdb.store.matrix import Axis
from recdb.store.session import Session


def read_shape(session: Session, version: int, users: Axis, items: Axis) -> Shape:
    stored = session.row("shapes/version", version=version)
    parameters = json.loads(stored["parameters"])
    if stored["shape"] == "factors":
        return read_factors(session, version, items, users)

    terms = session.arrays("shapes/item_terms", version=version)
    prior, bias = np.full(len(items) + 1, np.nan), np.zeros(len(items) + 1)
    # Rows of items that are gone land in the spare last place.
    positions = items.positions(terms["key"])
    prior[positions], bias[positions] = terms["prior"], terms["bias"]
    prior, bias = prior[:-1], bias[:-1]
    if stored["shape"] == "ranking":
        return ItemRanking(prior, parameters["estimates_ratings"])

    vote = None if parameters["averages"] else _built(Vote, parameters)
    baseline = None
    if parameters["has_biases"]:
        baseline = _built(Baseline, parameters | {"item_bias": bias})
    if stored["shape"] == "user_neighbors":
        return UserNeighbors(_read_lists(session, "user_links", version, users), vote, baseline)
    lists = _read_lists(session, "item_links", version, items)
    return ItemNeighbors(lists, False, vote, baseline, prior, parameters["history_power"])


def read_factors(session: Session, version: int, items: Axis, users: Axis | None = None) -> Factors:
    """Folding users in needs no `users`."""
    parameters = json.loads(session.row("shapes/version", version=version)["parameters"])
    item_factors, item_bias, known = _read_vectors(session, "item_factors", version, items)
    user_factors, user_bias = item_factors[:0], item_bias[:0]
    if users is not None:
        user_factors, user_bias, _ = _read_vectors(session, "user_factors", version, users)
    folding: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in parameters["folding"].items()
    }
    vote = folding.pop("vote", None)
    return Factors(
        user_factors,
        item_factors,
        user_bias,
        item_bias,
        parameters["global_mean"],
        known,
        FoldIn(**folding, vote=vote and Vote(**vote)),
        parameters["estimates_ratings"],
    )


def _read_vectors(
    session: Session, table: str, version: int, axis: Axis
) -> tuple[Floats, Floats, Mask]:
    rows = session.arrow(f"shapes/{table}", version=version)
    flat = rows["factors"].combine_chunks().flatten().to_numpy()
    width = len(flat) // max(len(rows), 1)
    vectors = np.zeros((len(axis) + 1, width), np.float32)
    biases, known = np.zeros(len(axis) + 1), np.zeros(len(axis) + 1, bool)
    positions = axis.positions(rows["key"].to_numpy())
    vectors[positions] = flat.reshape(len(rows), width)
    biases[positions], known[positions] = rows["bias"].to_numpy(), True
    return vectors[:-1], biases[:-1], known[:-1]


def _read_lists(session: Session, table: str, version: int, axis: Axis) -> NeighborLists:
    links = session.arrays(f"shapes/{table}", version=version)
    owners, others = axis.positions(links["key"]), axis.positions(links["other_key"])
    kept = (owners >= 0) & (others >= 0)
    size = len(axis), len(axis)
    lists = csr_array((links["weight"][kept], (owners[kept], others[kept])), shape=size)
    return NeighborLists(lists.indptr, lists.indices, lists.data)


def _built(kind: Any, parameters: dict[str, Any]) -> Any:
    return kind(**{field.name: parameters[field.name] for field in fields(kind)})
