"""Keep other jobs, and clients that write, away from a file while a job replaces it."""

import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from recdb.errors import BusyError
from recdb.store.engine import held_by_writer
from recdb.store.sidecars import beside, share_permissions


@contextmanager
def job_lock(database: Path, wait_seconds: float) -> Iterator[None]:
    lock = FileLock(beside(database, "lock"))
    try:
        lock.acquire(timeout=wait_seconds)
    except Timeout:
        raise BusyError(
            f"Another recdb job is writing {database}, and did not finish within"
            f" {wait_seconds:g} s. Nothing was changed. Try again, or allow more time with --wait."
        ) from None
    try:
        share_permissions(database, Path(lock.lock_file))
        yield
    finally:
        lock.release()


@contextmanager
def writers_kept_out(database: Path) -> Iterator[None]:
    """A client that holds the old file read-write would lose its commits at the rename.

    DuckDB's own read lock keeps such clients out, but it belongs to the process: it falls when any
    reader here closes the file, and does not see a writer here. Linux has a lock without the gaps.
    """
    if sys.platform != "linux":
        yield
        return
    import fcntl

    with database.open("rb") as file:
        whole_file = struct.pack("hhqqi4x", fcntl.F_RDLCK, 0, 0, 0, 0)
        try:
            fcntl.fcntl(file, fcntl.F_OFD_SETLK, whole_file)
        except (BlockingIOError, PermissionError):
            raise held_by_writer(database) from None
        yield
