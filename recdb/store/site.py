"""One database: its file, its inbox, and how recdb may use the machine for it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recdb.progress import Progress
from recdb.store.engine import Limits
from recdb.store.inbox import Change, Drained, Inbox
from recdb.store.reading import Reader, Snapshot
from recdb.store.session import Session


class Site:
    def __init__(self, path: Path, limits: Limits, wait_seconds: float, progress: Progress) -> None:
        # Resolved, so that a publish replaces the file behind a symlink and not the link.
        self.path = path.expanduser().resolve()
        self.limits = limits
        self.wait_seconds = wait_seconds
        self.progress = progress
        self.reader = Reader(self.path, limits)
        self.inbox = Inbox(self.path)

    @contextmanager
    def with_waiting(self, user_id: str | None = None) -> Iterator[tuple[Snapshot, list[Change]]]:
        """The published data, and the changes of one user, or of all, that it lacks."""
        changes = self.inbox.changes(user_id)
        with self.reader.snapshot() as snapshot:
            yield snapshot, drained(snapshot).waiting(changes) if changes else []

    def close(self) -> None:
        self.reader.close()
        self.inbox.close()


def drained(session: Session) -> Drained:
    return Drained(**session.fact("jobs/drained"))
