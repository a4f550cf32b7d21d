"""Jobs that change the loaded data: load, replace and forget."""

from recdb.errors import RecdbError, StorageError
from recdb.jobs.job import Job, running
from recdb.jobs.load import LoadRequest, LoadSummary, forget_user, load, wipe_data
from recdb.progress import silent
from recdb.store.site import Site


def load_data(site: Site, request: LoadRequest, replace: bool) -> LoadSummary:
    with running(site, "load", may_create=True) as job, job.step("load") as step:
        if replace:
            job.draft.run("replace/remember")
            wipe_data(job.draft)
        summary = load(job.draft, request, site.progress)
        if replace:
            # Models go on serving through a reload of the same data, and the gate needs them.
            related = job.draft.value("replace/is_related")
            job.draft.run("replace/keep_models" if related else "replace/drop_models")
            job.draft.run("replace/drop_derived")
        step.message = summary.headline
        job.changed |= summary.changed or replace
    return summary


def load_in_step(job: Job, name: str, request: LoadRequest) -> None:
    """Bad input fails the step and not the job: a load checks it before storing anything."""
    with job.step(f"load {name}") as step:
        try:
            summary = load(job.draft, request, silent)
        except StorageError:
            raise
        except RecdbError as error:
            step.status, step.message = "failed", str(error)
        else:
            step.message = summary.headline
            job.changed |= summary.changed


def forget(site: Site, user_id: str) -> bool:
    """Scrubs the files even for an unknown user, which completes an erasure that was cut off."""
    with running(site, "forget") as job:
        found = forget_user(job.draft, user_id)
        job.draft.run("jobs/forget_in_models")
        if job.draft.value("summaries/has_co_ratings"):
            job.count_co_ratings()
        job.changed, job.erased_user = True, user_id
    return found
