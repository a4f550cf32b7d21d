"""Read-only connections that follow each publish."""

import os
import tempfile
import threading
import uuid
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
from sqlalchemy import event
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.pool import ConnectionPoolEntry

from recdb.errors import RecdbError
from recdb.sql_files import sql_text
from recdb.store.engine import Limits, attach_read_only, engine_on, new_instance
from recdb.store.format_version import OlderFormatError, known_formats, stored_format
from recdb.store.session import Session


@dataclass
class Generation:
    """One published file. All threads share its instance, and so its buffers."""

    identity: tuple[int, ...]
    instance: duckdb.DuckDBPyConnection
    cache: dict[object, Any] = field(default_factory=dict)


class Snapshot(Session):
    """A session on one generation, which cannot change under it."""

    @property
    def cache(self) -> dict[object, Any]:
        """Lives as long as the generation."""
        generation: Generation = self.connection.info["generation"]
        return generation.cache

    @contextmanager
    def disposable(self) -> Iterator[None]:
        """For work that leaves temporary tables or settings that no later question should find."""
        try:
            yield
        finally:
            self.connection.invalidate()

    def fact(self, name: str) -> dict[str, Any]:
        if name not in self.cache:
            self.cache[name] = self.row(name)
        fact: dict[str, Any] = self.cache[name]
        return fact


class Reader:
    def __init__(self, path: Path, limits: Limits) -> None:
        self._path = path
        self._limits = limits
        self._lock = threading.Lock()
        self._generation: Generation | None = None
        self._connecting = threading.local()
        self._inherited: list[object] = []
        _readers.add(self)
        self.engine = engine_on(self._connect)
        event.listen(self.engine, "connect", self._remember_generation)
        event.listen(self.engine, "checkout", self._refuse_stale)

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with self.engine.connect() as connection:
            snapshot = Snapshot(connection)
            if "readable" not in snapshot.cache:
                self._require_present_format(snapshot)
                snapshot.cache["readable"] = True
            yield snapshot

    def close(self) -> None:
        """Let go of the file. A later question opens it again."""
        self.engine.dispose()
        self._generation = None

    def leave_parent_process(self) -> None:
        """After a fork, as in a web server's workers, the inherited instance has no threads."""
        # Kept alive, because closing it would wait for those threads.
        self._inherited += [self.engine.pool, self._generation]
        self.engine.dispose(close=False)
        self._generation, self._lock = None, threading.Lock()

    def _identity(self) -> tuple[int, ...]:
        try:
            status = self._path.stat()
        except (FileNotFoundError, NotADirectoryError):
            raise no_database(self._path) from None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def _connect(self) -> duckdb.DuckDBPyConnection:
        with self._lock:
            # Taken before attaching: a publish in between then only costs another reconnect.
            identity = self._identity()
            if self._generation is None or self._generation.identity != identity:
                spill_folder = Path(tempfile.gettempdir(), f"recdb-{uuid.uuid4()}")
                instance = new_instance(self._limits, spill_folder)
                attach_read_only(instance, self._path, "recdb")
                instance.execute(sql_text("store/lock_settings"))
                self._generation = Generation(identity, instance)
            self._connecting.generation = self._generation
            return self._generation.instance.cursor().execute("use recdb")

    def _remember_generation(self, _connection: object, entry: ConnectionPoolEntry) -> None:
        entry.info["generation"] = vars(self._connecting).pop("generation")
        entry.info["just_opened"] = True

    def _refuse_stale(self, _connection: object, entry: ConnectionPoolEntry, _: object) -> None:
        if entry.info.pop("just_opened", False):
            return
        if entry.info["generation"].identity != self._identity():
            raise DisconnectionError

    def _require_present_format(self, snapshot: Snapshot) -> None:
        stored = stored_format(snapshot, self._path)
        if stored is None:
            raise RecdbError(f"{self._path} holds no recdb data yet. Load some with `recdb load`.")
        if stored != known_formats()[-1]:
            raise OlderFormatError(
                f"{self._path} is from an older recdb. Run `recdb migrate` on it."
            )


def no_database(path: Path) -> RecdbError:
    return RecdbError(
        f"There is no database at {path}. Make one with `recdb load`, or name another with --db."
    )


def _after_fork() -> None:
    for reader in list(_readers):
        reader.leave_parent_process()


_readers: weakref.WeakSet[Reader] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
