"""What every job that writes does before and after its own work."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import datetime

from recdb.errors import RecdbError, machine_failures
from recdb.jobs.catch_up import catch_up
from recdb.jobs.load import apply_changes
from recdb.jobs.run import Run, Step
from recdb.jobs.stored_lists import lists_follow_default
from recdb.jobs.summaries import co_ratings_are_stale, summaries_are_stale
from recdb.jobs.worker import Worker
from recdb.kernels.threads import limit_threads
from recdb.store.engine import Limits
from recdb.store.installing import install, install_helpers, uninstall
from recdb.store.migrating import migrate
from recdb.store.publishing import Draft, open_draft
from recdb.store.reading import no_database
from recdb.store.site import Site, drained

_RUNS_KEPT = 1000

Hire = Callable[[Draft, Limits], AbstractContextManager[Worker]]
"""Provides a job's worker, if that is not the local one."""


@dataclass
class Job:
    site: Site
    draft: Draft
    worker: Worker
    run: Run
    changed: bool = False
    """Whether the draft is worth publishing."""

    renews_lists: bool = False
    erased_user: str | None = None
    expected_steps: int | None = None

    @contextmanager
    def step(self, name: str) -> Iterator[Step]:
        self.site.progress(name, len(self.run.steps), self.expected_steps)
        step = Step(name)
        self.run.steps.append(step)
        started = time.perf_counter()
        try:
            yield step
        except BaseException:
            step.status = "failed"
            raise
        finally:
            step.seconds = time.perf_counter() - started

    def summarize(self) -> None:
        if summaries_are_stale(self.draft):
            with self.step("summaries") as step:
                self.worker.summarize(step)

    def count_co_ratings(self) -> None:
        self.summarize()
        if co_ratings_are_stale(self.draft):
            with self.step("co-ratings") as step:
                self.worker.count_co_ratings(step)
            self.changed = True


@contextmanager
def running(
    site: Site, name: str, may_create: bool = False, hire: Hire | None = None
) -> Iterator[Job]:
    """A migrated draft with the waiting ratings in it, published if the block ends well."""
    if not site.path.exists() and not may_create:
        raise no_database(site.path)
    run = Run(name)
    site.progress("copying the database")
    with (
        failures_noted(site, run),
        open_draft(site.path, site.limits, site.wait_seconds) as draft,
        limit_threads(site.limits.threads),
        hire(draft, site.limits) if hire else nullcontext(Worker(draft, site.limits)) as worker,
    ):
        job = Job(site, draft, worker, run)
        _prepare(job)
        yield job
        if job.changed or not site.path.exists():
            _publish(job)
        else:
            note_unchanged(site, run)


@contextmanager
def failures_noted(site: Site, run: Run) -> Iterator[None]:
    """A failed job publishes nothing, so its record waits in the inbox for one that does."""
    try:
        with machine_failures(f"{run.job} {site.path}"):
            yield
    except BaseException as error:
        run.end("failed", str(error) or "Interrupted.")
        with suppress(RecdbError):
            if site.inbox.exists():
                site.inbox.note_run(run.record())
        raise
    finally:
        site.progress("")


def note_unchanged(site: Site, run: Run) -> None:
    """Only a job's latest idle run is kept: enough to show a monitor that it is alive."""
    run.end("unchanged")
    site.inbox.note_run(run.record())
    site.inbox.drop_runs(
        [
            earlier["run_id"]
            for earlier in site.inbox.runs()
            if earlier["run_id"] != run.run_id
            and all(earlier[key] == getattr(run, key) for key in ("job", "status", "message"))
        ]
    )


def _prepare(job: Job) -> None:
    draft, inbox = job.draft, job.site.inbox
    job.changed = migrate(draft, job.site.path)
    uninstall(draft)
    install_helpers(draft)
    if job.site.path.exists():
        # This job holds the lock, so any other that is noted as running has died.
        for run in inbox.runs():
            if run["status"] == "running":
                inbox.note_run(run | {"status": "failed", "message": "Killed before it ended."})
        inbox.note_run(job.run.record())
    elif leftovers := [run["run_id"] for run in inbox.runs()]:
        inbox.drop_runs(leftovers)

    changes = inbox.changes()
    if waiting := drained(draft).waiting(changes):
        with job.step("waiting ratings") as step:
            apply_changes(
                draft,
                [
                    (row.user_id, row.item_id, row.rating, datetime.fromisoformat(row.changed_at))
                    for row in waiting
                ],
            )
            step.message = f"Took in {len(waiting):,}."
        job.changed = True
    if changes:
        draft.run("jobs/mark_drained", inbox_id=changes[-1].inbox_id, position=changes[-1].position)


def _publish(job: Job) -> None:
    draft, inbox = job.draft, job.site.inbox
    job.summarize()
    job.site.progress("installing the queries", len(job.run.steps), job.expected_steps)
    draft.run("models/prune")
    install(draft)
    catch_up(draft)
    if job.renews_lists or not lists_follow_default(draft):
        with job.step("stored lists") as step:
            job.worker.store_lists(step)

    job.site.progress("publishing", len(job.run.steps), job.expected_steps)
    job.run.end("ok")
    records = {run["run_id"]: run for run in [*inbox.runs(), job.run.record()]}
    draft.run("jobs/record_runs", records=json.dumps(list(records.values())), kept=_RUNS_KEPT)
    position = drained(draft)
    if job.erased_user is not None:
        draft.run("jobs/forget_in_runs", user_id=job.erased_user)
        draft.scrub()
    draft.publish()

    try:
        inbox.drop_changes(position)
        inbox.drop_runs(list(records))
    except RecdbError:
        # The job is published, and the next one tidies up. Only an erasure cannot wait for that.
        if job.erased_user is not None:
            raise
    if job.erased_user is not None:
        inbox.scrub()
