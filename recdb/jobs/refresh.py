"""Bring summaries, models and stored lists up to date, doing only what is stale."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from recdb.errors import RecdbError
from recdb.jobs.fitting import Planned, plan, refit
from recdb.jobs.job import Hire, Job, failures_noted, note_unchanged, running
from recdb.jobs.load import LoadRequest
from recdb.jobs.loading import load_in_step
from recdb.jobs.run import Run, Step
from recdb.jobs.stored_lists import lists_are_stale
from recdb.jobs.summaries import co_ratings_are_stale
from recdb.jobs.watching import load_arrivals, new_arrivals, settled_files
from recdb.store.format_version import OlderFormatError
from recdb.store.session import Session
from recdb.store.site import Site

STANDARD_MODELS = (
    "popular",
    "top_rated",
    "trending",
    "also_rated",
    "item_knn",
    "content",
    "svd",
    "hybrid",
)


@dataclass(frozen=True)
class Settings:
    """Stored once given. None keeps what is stored."""

    min_co_ratings: int | None = None
    max_co_rated_items: int | None = None
    stored_list_length: int | None = None

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            least = 1 if name == "min_co_ratings" else 0
            if value is not None and not (isinstance(value, int) and value >= least):
                raise RecdbError(f"{name} must be a whole number, {least} or more.")


@dataclass(frozen=True)
class RefreshRequest:
    ratings_only: bool = False
    force: bool = False
    watch: Path | None = None
    query: LoadRequest | None = None
    hire: Hire | None = None
    settings: Settings = field(default_factory=Settings)


def refresh(site: Site, request: RefreshRequest) -> Run:
    run = Run("refresh --ratings-only" if request.ratings_only else "refresh")
    with failures_noted(site, run):
        files = settled_files(request.watch) if request.watch else []
        if _found_idle(site, request, files, run):
            note_unchanged(site, run)
            return run

    with running(site, run.job, bool(files or request.query), request.hire) as job:
        job.draft.run("jobs/configure", **asdict(request.settings))
        load_arrivals(job, files)
        if request.query:
            load_in_step(job, "query", request.query)
        if not request.ratings_only:
            _update_models(job, request.force)
    return job.run


def _found_idle(site: Site, request: RefreshRequest, files: Sequence[Path], run: Run) -> bool:
    """Whether there is no work, found out without the lock and without a copy of the file."""
    if request.force or request.query or request.settings != Settings():
        return False
    if files and not site.path.exists():
        return False
    try:
        with site.with_waiting() as (snapshot, waiting):
            if waiting or new_arrivals(snapshot, files):
                return False
            if request.ratings_only:
                return True
            models = plan(snapshot)
            behind = co_ratings_are_stale(snapshot) or lists_are_stale(snapshot)
    except OlderFormatError:
        return False
    if behind or any(map(_is_due, models.values())) or set(STANDARD_MODELS) - models.keys():
        return False
    run.steps += _standing_refusals(models)
    return True


def _update_models(job: Job, force: bool) -> None:
    if not job.draft.value("models/has_data"):
        raise RecdbError(f"{job.site.path} holds no ratings or items yet. Run `recdb load` first.")
    _set_up_standard_models(job.draft)
    models = plan(job.draft)
    due = [model for model in models.values() if _is_due(model, force)]
    job.expected_steps = len(job.run.steps) + len(due) + 3
    job.count_co_ratings()
    for model in due:
        refit(job, model, force)
    if not force:
        job.run.steps += _standing_refusals(models)
    if lists_are_stale(job.draft):
        job.changed = job.renews_lists = True


def _set_up_standard_models(draft: Session) -> None:
    for name in set(STANDARD_MODELS) - plan(draft).keys():
        draft.run("models/set_up", name=name, algorithm=name, settings="{}", standard=True)


def _is_due(model: Planned, force: bool = False) -> bool:
    """A failure may pass, but the same data would be refused or found unsuitable again."""
    if model.dropped or model.held:
        return False
    return force or (model.stale and (not model.tried or model.setback == "failed"))


def _standing_refusals(models: dict[str, Planned]) -> list[Step]:
    """A refused model is still behind the data, so each refresh says so again."""
    return [
        Step(model.name, "refused", message=model.problem)
        for model in models.values()
        if model.setback == "refused" and model.tried and not model.held
    ]
