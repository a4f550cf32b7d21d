"""One fold: a database of its training part, and what the models stored there serve."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from recdb.errors import RecdbError
from recdb.jobs.all_lists import add_lists, start_lists
from recdb.jobs.catch_up import catch_up
from recdb.jobs.evaluate.estimates import BUCKETS
from recdb.jobs.evaluate.method import ERRORS, HITS, REACH, Method
from recdb.jobs.evaluate.study import Partition, Study
from recdb.jobs.fitting import Setback, activate, sound_fit
from recdb.jobs.run import Step
from recdb.jobs.summaries import summarize
from recdb.jobs.worker import Worker
from recdb.models.base import Model
from recdb.questions.arguments import filter_parameters
from recdb.store.installing import install
from recdb.store.publishing import Draft

_PAIRS_AT_ONCE = 250_000
# Without genres, diversity compares items by their raters, which takes samples to stay quick.
_SAMPLED_RATERS = 1000
_SAMPLED_LISTS = 1000


class Served(NamedTuple):
    shape: str
    estimates_ratings: bool


class Fold:
    def __init__(self, study: Study, draft: Draft, number: int) -> None:
        self.counts: dict[str, int] = draft.row("evaluate/counts")
        self._draft = draft
        self._number = number
        self._worker = Worker(draft, study.scratch.site.limits)

    def fit(self, name: str, model: Model) -> str | None:
        """Fit and store the model as `train` does, or say why that cannot be done."""
        try:
            shape, matrix = sound_fit(self._worker, model, Step(name))
        except Setback as setback:
            return str(setback)
        self._draft.run("models/set_up", name=name, algorithm=name, settings="{}", standard=False)
        activate(self._draft, name, model, shape, matrix, seconds=0)
        return None

    def serve(self) -> None:
        """Let the macros answer from the models fitted so far."""
        install(self._draft)
        catch_up(self._draft)

    def drop(self, name: str) -> None:
        self._draft.run("models/drop", name=name)
        self._draft.run("models/prune")

    def served(self, name: str) -> Served:
        return Served(**self._draft.row("evaluate/served", model=name))

    def measure(self, name: str, method: Method) -> None:
        """Add the served model's sums to `study.terms`."""
        draft, about = self._draft, {"model": name, "fold": self._number, "k": method.k}
        if method.wants(*ERRORS) and self.served(name).estimates_ratings:
            parts = math.ceil(self.counts["test_ratings"] / _PAIRS_AT_ONCE)
            for part in range(parts):
                draft.run("evaluate/measure_errors", part=part, parts=parts, **about)
        if method.wants(*HITS, *REACH):
            self._make_lists(name, method.k)
            draft.run("evaluate/measure_hits", **about)
            draft.run("evaluate/measure_reach", **about)
        if method.wants("diversity"):
            draft.run("evaluate/measure_diversity", most_lists=self._diversity_sample, **about)

    def _make_lists(self, name: str, k: int) -> None:
        draft, matrix = self._draft, self._worker.matrix
        filters = filter_parameters(draft, {})
        users = matrix.users.positions(draft.arrays("evaluate/returning_users")["key"])
        start_lists(draft, k, filters)
        add_lists(draft, matrix, users, k, name, filters)
        if self.counts["cold_users"]:
            draft.run("evaluate/add_cold_lists", model=name, k=k)

    @cached_property
    def _diversity_sample(self) -> int | None:
        has_genres = self._draft.value("evaluate/traits", raters=_SAMPLED_RATERS)
        return None if has_genres else _SAMPLED_LISTS


@contextmanager
def open_fold(study: Study, parts: Partition, number: int) -> Iterator[Fold]:
    method, which = study.method, {"ratings": parts.table, "fold": number}
    with study.scratch.database() as draft:
        draft.run("evaluate/fill_fold", cut_in_time=parts.split == "time", **which)
        summarize(draft)
        draft.run(
            "evaluate/hold_out",
            buckets=BUCKETS,
            relevant=study.relevant,
            max_users=method.max_users,
            include_cold=method.include_cold,
            **which,
        )
        fold = Fold(study, draft, number)
        for part, purpose in (("training", "train"), ("test", "test")):
            if not fold.counts[f"{part}_ratings"]:
                raise RecdbError(
                    f"Hiding {parts.description} leaves nothing to {purpose} on."
                    " That takes more ratings, or another split."
                )
        yield fold
