"""Every user's top list, scored on the executors one part of the users at a time."""

from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from recdb.jobs.all_lists import Batches, Lister
from recdb.jobs.spark.data import SpreadData
from recdb.jobs.spark.files import (
    Arrays,
    map_scratch,
    numbered,
    read_array,
    read_result,
    write_array,
    write_result,
    write_scratch,
)
from recdb.jobs.spark.parts import Part, Parts
from recdb.kernels.runs import starts_of
from recdb.kernels.threads import even_spans
from recdb.shapes import Factors, NeighborLists, Shape, UserNeighbors
from recdb.shapes.arrays import Integers

_NEIGHBORS_RATINGS_AT_ONCE = 4_000_000

AnyShape = TypeVar("AnyShape", Factors, Shape)


def lists_by_parts(lister: Lister, data: SpreadData) -> Batches:
    """What `Lister.lists` gives for all users."""
    cluster, parts = data.cluster, data.parts
    shares, rows, left = map(cluster.new_path, ("share", "lists", "unlisted"))
    for number in range(parts.count):
        users = parts.load(number).users
        share = _share(lister.shape, users, data.user_counts)
        write_scratch(numbered(shares, number), keys=data.outline.users.keys[users], **share)
    common = replace(lister, shape=without_users(lister.shape))

    def score(number: int) -> None:
        share = map_scratch(numbered(shares, number))
        tables, keys = zip(*_lists_of(common, parts, parts.load(number), share), strict=True)
        write_result(numbered(rows, number), pa.concat_tables(tables))
        write_array(numbered(left, number), np.concatenate(keys))

    cluster.each(score, parts.count)
    for number in range(parts.count):
        yield read_result(numbered(rows, number)), read_array(numbered(left, number))


def _share(shape: Shape, users: Integers, user_counts: Integers) -> Arrays:
    """What the shape holds for these users. It grows with the users, so no task gets it all."""
    if isinstance(shape, Factors):
        return {"vectors": shape.user_factors[users].ravel(), "biases": shape.user_bias[users]}
    if isinstance(shape, UserNeighbors):
        links = shape.lists.matrix()[users]
        counts = user_counts[links.indices]
        return {
            "starts": links.indptr,
            "others": links.indices,
            "weights": links.data,
            "counts": counts,
        }
    return {}


def without_users(shape: AnyShape) -> AnyShape:
    """What every task needs of a shape."""
    nothing: Any = np.zeros(0)
    if isinstance(shape, Factors):
        return replace(shape, user_factors=nothing, user_bias=nothing)
    if isinstance(shape, UserNeighbors):
        return replace(shape, lists=NeighborLists(nothing, nothing, nothing))
    return shape


def _lists_of(lister: Lister, parts: Parts, part: Part, share: Arrays) -> Batches:
    shape, everyone = lister.shape, np.arange(len(part.users))
    if isinstance(shape, UserNeighbors):
        return _lists_from_neighbors(lister, shape, parts, part, share)
    if isinstance(shape, Factors):
        vectors = share["vectors"].reshape(len(everyone), -1)
        shape = replace(shape, user_factors=vectors, user_bias=share["biases"])
    return replace(lister, shape=shape).lists(part.ratings, share["keys"], everyone)


def _lists_from_neighbors(
    lister: Lister, shape: UserNeighbors, parts: Parts, part: Part, share: Arrays
) -> Batches:
    """A few users at a time, renumbered in a small matrix of themselves and their neighbours."""
    starts = share["starts"]
    reach = starts_of(share["counts"])[starts]
    for span in even_spans(reach, int(reach[-1]) // _NEIGHBORS_RATINGS_AT_ONCE + 1):
        links, askers = slice(starts[span.start], starts[span.stop]), span.stop - span.start
        named = np.concatenate([part.users[span], share["others"][links]])
        counts = np.concatenate([part.user_counts[span], share["counts"][links]])
        members, first, renumbered = np.unique(named, return_index=True, return_inverse=True)
        users, others = renumbered[:askers], renumbered[askers:]
        sizes, keys = np.zeros((2, len(members)), np.int32)
        sizes[users], keys[users] = np.diff(starts)[span], share["keys"][span]
        lists = NeighborLists(starts_of(sizes), others, share["weights"][links])
        ratings = parts.gather(members, counts[first]).ratings
        yield from replace(lister, shape=replace(shape, lists=lists)).lists(ratings, keys, users)
