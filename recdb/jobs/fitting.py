"""Fit one model, pass it through the gate, and make it the active version."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from recdb.errors import RecdbError, StorageError, UnsuitableDataError
from recdb.jobs.gate import not_finite, objection
from recdb.jobs.job import Job
from recdb.jobs.run import Step
from recdb.jobs.worker import Worker
from recdb.models import configure
from recdb.models.base import Model
from recdb.shapes import Shape
from recdb.store.matrix import Matrix
from recdb.store.session import Session
from recdb.store.shape_writing import SHAPE_NAMES, parameters_of, write_shape


@dataclass(frozen=True)
class Planned:
    """A row of `sql/models/plan.sql`."""

    name: str
    algorithm: str
    settings: str
    dropped: bool
    held: bool
    setback: str | None
    problem: str | None
    stale: bool
    tried: bool
    comparable_version: int | None


def plan(session: Session) -> dict[str, Planned]:
    return {row["name"]: Planned(**row) for row in session.rows("models/plan").dicts()}


class Setback(Exception):  # noqa: N818
    """A model is not to be served, and the job goes on."""

    def __init__(self, status: str, problem: str) -> None:
        super().__init__(problem)
        self.status = status


def refit(job: Job, planned: Planned, force: bool) -> Step:
    """What goes wrong with the model itself ends in the step, and leaves the job running."""
    draft = job.draft
    job.summarize()
    job.changed = True
    with job.step(planned.name) as step:
        started = time.perf_counter()
        try:
            with _as_setbacks():
                model = configure(planned.algorithm, json.loads(planned.settings))
            shape, matrix = sound_fit(job.worker, model, step)
            seconds = time.perf_counter() - started
            rival = None if force else planned.comparable_version
            if rival is not None and (doubt := objection(draft, matrix, shape, rival)):
                advice = "The serving version stays. Check the data, or override with --force."
                raise Setback("refused", f"{doubt} {advice}")
        except Setback as setback:
            step.status, step.message = setback.status, str(setback)
            draft.run(
                "models/note_setback", name=planned.name, setback=step.status, problem=step.message
            )
        else:
            activate(draft, planned.name, model, shape, matrix, seconds)
    return step


def sound_fit(worker: Worker, model: Model, step: Step) -> tuple[Shape, Matrix]:
    """A fit with finite numbers, or a `Setback`."""
    with _as_setbacks():
        shape, matrix = worker.fit(model, step)
    if not_finite(shape):
        raise Setback("failed", "The fit gave NaN or infinite numbers.")
    return shape, matrix


def activate(
    draft: Session, name: str, model: Model, shape: Shape, matrix: Matrix, seconds: float
) -> None:
    """Store a new version of the model that is set up as `name`."""
    version = draft.value(
        "models/add_version",
        name=name,
        full_settings=model.model_dump_json(),
        shape=SHAPE_NAMES[type(shape)],
        parameters=json.dumps(parameters_of(shape), default=float),
        details=json.dumps(shape.details, default=lambda value: value.tolist()),
        reads_item_text=model.reads_item_text,
        fit_seconds=seconds,
    )
    write_shape(draft, version, shape, matrix)


@contextmanager
def _as_setbacks() -> Iterator[None]:
    try:
        yield
    except UnsuitableDataError as error:
        raise Setback("skipped", f"The data cannot feed it: {error}.") from error
    except StorageError:
        raise
    except Exception as error:
        reason = str(error) if isinstance(error, RecdbError) else repr(error)
        raise Setback("failed", reason) from error
