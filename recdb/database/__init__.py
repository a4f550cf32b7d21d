"""The public object. Its methods import their jobs late, so that reading starts quickly."""

import os
from os import PathLike
from pathlib import Path
from typing import Self

from sqlalchemy import Engine

from recdb.database.analysis import Analysis
from recdb.database.answers import Answers
from recdb.database.changes import Changes
from recdb.database.evaluating import Evaluating
from recdb.database.reporting import Reporting
from recdb.errors import RecdbError
from recdb.progress import Progress, silent
from recdb.store.engine import Limits
from recdb.store.site import Site
from recdb.units import size_in_bytes

DEFAULT_WAIT_SECONDS = 60


class Database(Answers, Changes, Analysis, Evaluating, Reporting):
    """One recdb file. Safe to share between threads; it follows each publish by itself."""

    @property
    def path(self) -> Path:
        return self._site.path

    @property
    def engine(self) -> Engine:
        """A read-only SQLAlchemy engine. `recdb.tables` has the Table objects to use with it."""
        return self._site.reader.engine

    def close(self) -> None:
        """Let go of the file. A later call opens it again."""
        self._site.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"recdb.connect({str(self.path)!r})"


def connect(
    path: str | PathLike[str] | None = None,
    *,
    threads: int | None = None,
    memory_limit: int | str | None = None,
    wait: float = DEFAULT_WAIT_SECONDS,
    progress: Progress = silent,
) -> Database:
    """The database at `path`, else at $RECDB_DB, else recdb.duckdb. Only `load` creates the file.

    `memory_limit` is bytes, or text such as "4GB". A job waits up to `wait` seconds for another
    one to finish, and calls `progress(step, done, total)` as it goes.
    """
    if threads is not None and threads < 1:
        raise RecdbError("threads must be 1 or more.")
    limits = Limits(threads, None if memory_limit is None else size_in_bytes(memory_limit))
    file = Path(path or os.environ.get("RECDB_DB") or "recdb.duckdb")
    return Database(Site(file, limits, wait, progress))
