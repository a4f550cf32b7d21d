"""The heavy steps of a job, done on this machine."""

import os
from functools import cached_property

from recdb.errors import RecdbError
from recdb.jobs.run import Step
from recdb.jobs.stored_lists import store_lists
from recdb.jobs.summaries import count_co_ratings, summarize
from recdb.models.base import Model
from recdb.shapes import Shape
from recdb.store.engine import Limits
from recdb.store.matrix import Matrix, read_matrix
from recdb.store.publishing import Draft

_BYTES_A_RATING = 16


class Worker:
    """A subclass that runs a step elsewhere says so in the step's `engine`."""

    def __init__(self, draft: Draft, limits: Limits) -> None:
        self.draft = draft
        self.limits = limits

    @cached_property
    def matrix(self) -> Matrix:
        """Read once, so only after the job has changed the ratings and summarized them."""
        return read_matrix(self.draft)

    def summarize(self, step: Step) -> None:
        summarize(self.draft)

    def count_co_ratings(self, step: Step) -> None:
        count_co_ratings(self.draft)

    def fit(self, model: Model, step: Step) -> tuple[Shape, Matrix]:
        """The shape, and the matrix that it is laid out for, with the ratings for the gate."""
        data = self.matrix.data
        self.require_memory(model.memory_needed(data), data.ratings.nnz)
        return model.fit(data), self.matrix

    def store_lists(self, step: Step) -> None:
        store_lists(self.draft, self.matrix)

    def require_memory(self, for_fit: int, ratings: int) -> None:
        """Refuse a fit that takes so many bytes here, beside so many ratings."""
        limit = self.limits.memory_bytes
        allowed = limit or os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        needed = for_fit + _BYTES_A_RATING * ratings
        if needed > allowed:
            source = "--memory-limit allows" if limit else "this machine has"
            raise RecdbError(
                f"These settings need about {needed / 1e9:.3g} GB of memory, and {source}"
                f" {allowed / 1e9:.3g} GB. Choose smaller ones."
            )
