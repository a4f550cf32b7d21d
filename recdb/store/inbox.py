"""A small SQLite file beside the database, which many processes can write at any time.

A job drains it into its draft and publishes how far it got. Drained rows are deleted only after
that, so a crash at any point neither loses a change nor applies it twice.
"""

import json
import os
import sqlite3
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from recdb.errors import RecdbError
from recdb.sql_files import sql_text
from recdb.store.sidecars import beside, share_permissions, sync

_BUSY_SECONDS = 60


class Change(NamedTuple):
    inbox_id: str
    position: int
    dataset_id: str
    user_id: str
    item_id: str
    rating: float | None
    changed_at: str


class Drained(NamedTuple):
    """How much of the inbox a database already holds."""

    dataset_id: str
    inbox_id: str | None
    position: int

    def waiting(self, changes: Sequence[Change]) -> list[Change]:
        return [
            change
            for change in changes
            if change.dataset_id == self.dataset_id
            and (change.inbox_id != self.inbox_id or change.position > self.position)
        ]


class Inbox:
    def __init__(self, database: Path) -> None:
        self._database = database
        self._path = beside(database, "inbox")
        self._idle: list[tuple[int, sqlite3.Connection]] = []
        weakref.finalize(self, _close_all, self._idle)
        _open_inboxes.add(self)

    def exists(self) -> bool:
        return self._path.exists()

    def add(self, drained: Drained, user_id: str, item_id: str, rating: float | None) -> None:
        """Durable once this returns."""
        self._write(
            "inbox/add",
            drained=drained.position,
            dataset_id=drained.dataset_id,
            user_id=user_id,
            item_id=item_id,
            rating=rating,
            changed_at=utc_now().isoformat(),
        )

    def changes(self, user_id: str | None = None) -> list[Change]:
        """Oldest first. Read them before the database: a row leaves here after it arrives there."""
        query = "inbox/all_changes" if user_id is None else "inbox/changes_of_user"
        return [Change(*row) for row in self._read(query, user_id=user_id)]

    def drop_changes(self, drained: Drained) -> None:
        self._write("inbox/drop_changes", inbox_id=drained.inbox_id, position=drained.position)

    def note_run(self, record: Mapping[str, object]) -> None:
        self._write("inbox/note_run", run_id=record["run_id"], record=json.dumps(record))

    def runs(self) -> list[dict[str, Any]]:
        return [json.loads(record) for (record,) in self._read("inbox/runs")]

    def drop_runs(self, run_ids: Sequence[str]) -> None:
        self._write("inbox/drop_runs", run_ids=json.dumps(run_ids))

    def scrub(self) -> None:
        """Clear deleted text from the file's free space and from its log."""
        with self._connection() as connection:
            connection.execute("vacuum")
            blocked, *_ = connection.execute("pragma wal_checkpoint(truncate)").fetchone()
        if blocked:
            raise RecdbError(f"Another program keeps {self._path} busy. Close it and try again.")

    def close(self) -> None:
        _close_all(self._idle)

    def _read(self, query: str, **parameters: object) -> list[Any]:
        if not self._path.exists():
            return []
        with self._connection() as connection:
            return connection.execute(sql_text(query), parameters).fetchall()

    def _write(self, statement: str, **parameters: object) -> None:
        with self._connection() as connection:
            connection.execute(sql_text(statement), parameters)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self._path.exists():
                self._create()
            inode = self._path.stat().st_ino
            writable = os.access(self._path, os.W_OK) and os.access(self._path.parent, os.W_OK)
            connection = self._reuse(inode) or self._open(writable)
            try:
                yield connection
            finally:
                if writable:
                    self._idle.append((inode, connection))
                else:
                    connection.close()
        except (sqlite3.Error, OSError) as error:
            raise RecdbError(f"Cannot use the inbox {self._path}: {error}.") from error

    def _reuse(self, inode: int) -> sqlite3.Connection | None:
        with suppress(IndexError):
            opened_on, connection = self._idle.pop()
            if opened_on == inode:
                return connection
            connection.close()
        return None

    def _open(self, writable: bool) -> sqlite3.Connection:
        # A reader who may not write cannot start SQLite's log, and needs none if there is none.
        logged = beside(self._database, "inbox-wal").exists()
        mode = "mode=rw" if writable else "mode=ro" if logged else "immutable=1"
        connection = sqlite3.connect(
            f"{self._path.as_uri()}?{mode}",
            uri=True,
            timeout=_BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        connection.execute("pragma synchronous = full")
        return connection

    def _create(self) -> None:
        """Made aside and linked into place, since several processes may get here at once."""
        with tempfile.NamedTemporaryFile(dir=self._path.parent, prefix=self._path.name) as aside:
            with closing(sqlite3.connect(aside.name)) as connection:
                connection.executescript(sql_text("inbox/create"))
            share_permissions(self._database, Path(aside.name))
            with suppress(FileExistsError):
                os.link(aside.name, self._path)
        sync(self._path.parent)


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _close_all(idle: list[tuple[int, sqlite3.Connection]]) -> None:
    with suppress(IndexError):
        while True:
            idle.pop()[1].close()


def _close_before_fork() -> None:
    """SQLite's locks do not survive a fork, though its connections believe that they do."""
    for inbox in list(_open_inboxes):
        inbox.close()


_open_inboxes: weakref.WeakSet[Inbox] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_before_fork)
