"""Jobs that only pass through a draft: a user's own SQL, and migration."""

from collections.abc import Iterator
from contextlib import contextmanager

from recdb.jobs.job import running
from recdb.store.installing import install
from recdb.store.session import Session
from recdb.store.site import Site


@contextmanager
def writable(site: Site) -> Iterator[Session]:
    """A draft with all its views and macros, published if the block ends well."""
    with running(site, "sql --write") as job:
        job.summarize()
        install(job.draft)
        yield job.draft
        job.draft.run("jobs/return_to_draft")
        job.changed = True


def migrate(site: Site) -> None:
    """Every job migrates its draft and installs the present queries, so this one does no more."""
    with running(site, "migrate") as job:
        job.changed = True
