"""The heavy steps of a job, done on Spark."""

import math
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from recdb.jobs import gate
from recdb.jobs.run import Step
from recdb.jobs.spark.cluster import Cluster
from recdb.jobs.spark.data import SpreadData
from recdb.jobs.spark.factors import fit_als, fit_ials
from recdb.jobs.spark.files import read_result
from recdb.jobs.spark.gram import fit_ease
from recdb.jobs.spark.lists import lists_by_parts
from recdb.jobs.stored_lists import store_lists
from recdb.jobs.worker import Worker
from recdb.kernels.runs import starts_of
from recdb.models.als import Als
from recdb.models.also_rated import AlsoRated
from recdb.models.base import Model
from recdb.models.content import Content
from recdb.models.ease import Ease
from recdb.models.ials import Ials
from recdb.models.item_knn import ItemKnn
from recdb.models.popular import Popular
from recdb.models.top_rated import TopRated
from recdb.models.trending import Trending
from recdb.models.user_knn import UserKnn
from recdb.shapes import Shape, TrainingData, UserNeighbors
from recdb.store.engine import Limits
from recdb.store.matrix import Matrix, read_outline
from recdb.store.publishing import Draft

_SPREAD = (AlsoRated, Als, Ease, Ials, ItemKnn, TopRated, Trending, UserKnn)
_FROM_SUMMARIES = (Content, Popular)

_LEAST_PARTS = 3
_PART_SCALE = 250_000
"""Parts grow in number and in size with the root of the ratings: 7 for 10 million, 64 for 10⁹."""


class SparkWorker(Worker):
    def __init__(self, draft: Draft, limits: Limits, cluster: Cluster) -> None:
        super().__init__(draft, limits)
        self.cluster = cluster

    def summarize(self, step: Step) -> None:
        if not self._rating_count:
            return super().summarize(step)
        step.engine = "spark"
        for table in ("item_stats", "user_stats"):
            self._refill(table, {"ratings": self._staged})
        return self.draft.run("summaries/mark_stats")

    def count_co_ratings(self, step: Step) -> None:
        if not self._rating_count:
            return super().count_co_ratings(step)
        step.engine = "spark"
        stats = self.cluster.new_path("item-stats")
        self.draft.run("spark/stage_item_stats", path=str(stats))
        threshold = self.draft.value("summaries/co_rating_threshold")
        tables = {"ratings": self._staged, "item_stats": stats}
        self._refill("co_ratings", tables, threshold=threshold)
        return self.draft.run("summaries/mark_co_ratings", threshold=threshold)

    def fit(self, model: Model, step: Step) -> tuple[Shape, Matrix]:
        if not (self._rating_count and isinstance(model, _SPREAD + _FROM_SUMMARIES)):
            step.message = "Fitted locally: it has no distributed form."
            self.require_memory(0, self._rating_count)
            return super().fit(model, step)
        if isinstance(model, _SPREAD):
            step.engine = "spark"
        else:
            step.message = "Fitted locally, without reading the ratings."
        data = self._data
        self.require_memory(model.memory_needed(data.outline.data), ratings=0)
        shape: Shape
        if isinstance(model, Ease):
            shape = fit_ease(model, data)
        elif isinstance(model, Als):
            shape = fit_als(model, data)
        elif isinstance(model, Ials):
            shape = fit_ials(model, data)
        else:
            shape = model.fit(data)
        return shape, self._for_gate(shape, step.step)

    def store_lists(self, step: Step) -> None:
        if not self._rating_count:
            return super().store_lists(step)
        step.engine = "spark"
        data = self._data
        return store_lists(self.draft, data.outline, lambda lister: lists_by_parts(lister, data))

    @cached_property
    def _rating_count(self) -> int:
        return int(self.draft.value("spark/rating_count"))

    @cached_property
    def _staged(self) -> Path:
        """Written once, so only after the job has changed the ratings."""
        parts = max(_LEAST_PARTS, math.ceil(math.sqrt(self._rating_count / _PART_SCALE)))
        path = self.cluster.new_path("ratings")
        self.draft.run("spark/stage_ratings", path=str(path), parts=parts)
        return path

    @cached_property
    def _data(self) -> SpreadData:
        return SpreadData(_counted_outline(self.draft), self.cluster, lambda: self._staged)

    def _refill(self, table: str, tables: dict[str, Path], **parameters: object) -> None:
        result = self.cluster.query(f"summaries/{table}", tables, **parameters)
        with self.draft.holding(new_rows=read_result(result)):
            self.draft.run(f"spark/store_{table}")

    def _for_gate(self, shape: Shape, name: str) -> Matrix:
        """Every user and item, but only the ratings that the gate's scores rest on."""
        outline, keys = self._data.outline, gate.sample(self.draft)[0]
        users = outline.users.positions(keys)
        if isinstance(shape, UserNeighbors):
            served = self.draft.arrays("spark/served_neighbors", name=name, keys=keys.tolist())
            refitted = shape.lists.matrix()[users].indices
            users = np.concatenate([users, refitted, outline.users.positions(served["key"])])
        users = np.unique(users[users >= 0])
        found = self._data.of_users(users).ratings
        counts = np.zeros(len(outline.users), np.int64)
        counts[users] = np.diff(found.indptr)
        entries = found.data, found.indices, starts_of(counts)
        ratings = csr_array(entries, shape=outline.data.ratings.shape)
        return replace(outline, data=TrainingData(ratings, outline.data.scale))


def _counted_outline(draft: Draft) -> Matrix:
    """A matrix that has its counts from the summaries, and holds no rating."""
    outline = read_outline(draft)
    for kind, axis in (("user", outline.users), ("item", outline.items)):
        stats = draft.arrays(f"spark/{kind}_counts")
        counts = vars(outline.data)[f"{kind}_counts"] = np.zeros(len(axis), np.int64)
        counts[axis.positions(stats["key"])] = stats["rating_count"]
    return outline
