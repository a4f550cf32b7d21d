"""`als` and `ials` on MLlib, whose penalties and lack of biases are mapped onto recdb's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from recdb.jobs.spark.cluster import url
from recdb.jobs.spark.data import SpreadData
from recdb.jobs.spark.files import read_result, write_result
from recdb.jobs.spark.lists import without_users
from recdb.jobs.spark.session import pandas_warning_hidden
from recdb.models._factorization import crowding, principal_axes, rating_factors
from recdb.models._ratings import fit_baseline, liking, require_ratings, spread
from recdb.models.als import Als
from recdb.models.ials import Ials
from recdb.shapes import Factors
from recdb.shapes.arrays import Floats, by_entry, with_values

_Cells = Callable[[csr_array], Floats]
"""The value that MLlib is to fit for each rating; NaN leaves the rating out."""

_SOFTER = 0.8
"""A penalty by the count, not its root, weighs on the busiest rows, so a lighter one fits best."""


def fit_als(model: Als, data: SpreadData) -> Factors:
    """MLlib has no biases, so it fits what the baseline leaves."""
    require_ratings(data)
    baseline, unit = fit_baseline(data, damping=0), spread(data)
    roots = np.sqrt(data.user_counts).sum() + np.sqrt(data.item_counts).sum()
    penalty = _SOFTER * model.regularization * crowding(data) * roots / (2 * data.rating_count)
    tables = _factorize(
        model, data, lambda ratings: baseline.residuals(ratings).data / unit, regParam=penalty
    )
    biases = data.by_user(baseline.user_bias), baseline.item_bias
    in_units = (bias.astype(np.float32) / np.float32(unit) for bias in biases)
    rough = rating_factors(data, *principal_axes(*tables), *in_units, unit=unit)
    # Solving each user's vector and bias together wins back most of what that order loses.
    items = without_users(rough)
    users = data.by_user(lambda ratings: np.column_stack(items.fold_in(ratings)))
    return replace(rough, user_factors=users[:, :-1], user_bias=users[:, -1])


def fit_ials(model: Ials, data: SpreadData) -> Factors:
    vote = liking(data)

    def likes(ratings: csr_array) -> csr_array:
        return with_values(ratings, (vote.of(ratings.data) > 0).astype(np.float64))

    item_likes = data.total(lambda part: likes(part.ratings).sum(axis=0))

    def votes(ratings: csr_array) -> Floats:
        # With no like, the vector is zero. MLlib would solve for it with no penalty, and may fail.
        liked = by_entry(ratings, likes(ratings).sum(axis=1)) * item_likes[ratings.indices]
        return np.where(liked > 0, vote.of(ratings.data), np.nan)

    if not item_likes.any():
        sizes = len(data.user_counts), len(data.item_counts)
        return model.shape(data, *(np.zeros((size, model.factors)) for size in sizes))
    # MLlib's penalty grows with the likes alone, and ours with all ratings.
    penalty = model.penalty(data.user_counts) * data.rating_count / item_likes.sum()
    tables = _factorize(
        model, data, votes, regParam=penalty, implicitPrefs=True, alpha=model.confidence
    )
    return model.shape(data, *tables)


def _factorize(
    model: Als | Ials, data: SpreadData, cells: _Cells, **settings: Any
) -> tuple[Floats, Floats]:
    """The users' and the items' vectors."""
    with pandas_warning_hidden():
        from pyspark.ml.recommendation import ALS

    cluster, parts = data.cluster, data.parts
    given, of_users, of_items = map(cluster.new_path, ("cells", "user-factors", "item-factors"))
    given.mkdir()
    given.chmod(cluster.folder.stat().st_mode)

    def write_cells(number: int) -> None:
        part = parts.load(number)
        values = cells(part.ratings).astype(np.float32)
        users = by_entry(part.ratings, part.users.astype(np.int32))
        table = pa.table({"user": users, "item": part.ratings.indices, "rating": values})
        write_result(given / f"{number}.parquet", table.filter(~np.isnan(values)))

    cluster.each(write_cells, parts.count)
    with cluster.working() as session, _checkpoints(session, cluster.new_path("checkpoints")):
        fitted = ALS(
            rank=model.factors,
            maxIter=model.epochs,
            seed=model.seed % 2**63,
            numUserBlocks=parts.count,
            numItemBlocks=parts.count,
            # The operating system's cache serves these nearly as fast, and leaves the heap free.
            intermediateStorageLevel="DISK_ONLY",
            finalStorageLevel="DISK_ONLY",
            **settings,
        ).fit(cluster.read(given))
        fitted.userFactors.write.parquet(url(of_users))
        fitted.itemFactors.write.parquet(url(of_items))
    return (
        _read_vectors(of_users, len(data.user_counts), model.factors),
        _read_vectors(of_items, len(data.item_counts), model.factors),
    )


@contextmanager
def _checkpoints(session: Any, folder: Path) -> Iterator[None]:
    """Without checkpoints, many epochs make a plan so deep that Java's stack overflows."""
    context = session.sparkContext
    if context.getCheckpointDir():
        yield
        return
    context.setCheckpointDir(url(folder))
    try:
        yield
    finally:
        context.setCheckpointDir(None)


def _read_vectors(folder: Path, rows: int, width: int) -> Floats:
    vectors = np.zeros((rows, width), np.float32)
    for batch in read_result(folder).to_batches():
        vectors[batch["id"].to_numpy()] = batch["features"].flatten().to_numpy().reshape(-1, width)
    return vectors
