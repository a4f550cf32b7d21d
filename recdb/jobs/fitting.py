"""Fit one model, pass it through the gate, and make it the active version."""

import json
import time
from dataclasses import dataclass

from recdb.errors import RecdbError, StorageError, UnsuitableDataError
from recdb.jobs.gate import not_finite, objection
from recdb.jobs.job import Job
from recdb.jobs.run import Step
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


def refit(job: Job, planned: Planned, force: bool) -> Step:
    """What goes wrong with the model itself ends in the step, and leaves the job running."""
    draft = job.draft
    job.summarize()
    job.changed = True
    with job.step(planned.name) as step:
        started = time.perf_counter()
        try:
            model = configure(planned.algorithm, json.loads(planned.settings))
            shape, matrix = job.worker.fit(model, step)
        except UnsuitableDataError as error:
            return _set_back(draft, step, "skipped", f"The data cannot feed it: {error}.")
        except StorageError:
            raise
        except Exception as error:
            reason = str(error) if isinstance(error, RecdbError) else repr(error)
            return _set_back(draft, step, "failed", reason)
        seconds = time.perf_counter() - started

        if not_finite(shape):
            return _set_back(draft, step, "failed", "The fit gave NaN or infinite numbers.")
        rival = None if force else planned.comparable_version
        if rival is not None and (doubt := objection(draft, matrix, shape, rival)):
            advice = "The serving version stays. Check the data, or override with --force."
            return _set_back(draft, step, "refused", f"{doubt} {advice}")
        activate(draft, planned.name, model, shape, matrix, seconds)
    return step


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


def _set_back(draft: Session, step: Step, status: str, problem: str) -> Step:
    step.status, step.message = status, problem
    draft.run("models/note_setback", name=step.step, setback=status, problem=problem)
    return step
