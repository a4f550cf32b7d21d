"""DuckDB instances, and SQLAlchemy engines on them."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import duckdb
import duckdb_engine
from sqlalchemy import Engine, QueuePool, create_engine
from sqlalchemy.dialects import registry
from sqlalchemy.dialects.postgresql.base import PGIdentifierPreparer

from recdb.errors import BusyError, RecdbError
from recdb.store.session import literal


@dataclass(frozen=True)
class Limits:
    """What recdb may take of the machine. None leaves it to the machine's size."""

    threads: int | None = None
    memory_bytes: int | None = None


class _LazyPreparer(duckdb_engine.DuckDBIdentifierPreparer):
    """Its parent starts a whole DuckDB to list the keywords, which no question needs."""

    def __init__(self, dialect: Any) -> None:
        PGIdentifierPreparer.__init__(self, dialect)

    @cached_property
    def reserved_words(self) -> set[str]:  # type: ignore[override]
        return duckdb_engine.DuckDBIdentifierPreparer(cast(Any, self.dialect)).reserved_words


class AutocommitDialect(duckdb_engine.Dialect):
    """No transactions: a published file never changes, and a failed draft is dropped."""

    supports_statement_cache = False
    preparer = _LazyPreparer  # type: ignore[assignment]

    def do_begin(self, connection: Any) -> None:
        pass


registry.register("duckdb.recdb", __name__, AutocommitDialect.__name__)


def engine_on(connect: Callable[[], duckdb.DuckDBPyConnection]) -> Engine:
    return create_engine(
        "duckdb+recdb://",
        creator=lambda: duckdb_engine.ConnectionWrapper(connect()),
        poolclass=QueuePool,
        max_overflow=-1,
    )


def new_instance(limits: Limits, spill_folder: Path) -> duckdb.DuckDBPyConnection:
    """An empty instance to attach files to.

    `duckdb.connect(path)` would hand back the old data while any older connection to that path
    lives in this process.
    """
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "python_enable_replacements": False,
        "temp_directory": str(spill_folder),
    }
    if limits.threads:
        config["threads"] = limits.threads
    if limits.memory_bytes:
        # The rest is for Python, whose arrays DuckDB does not count.
        config["memory_limit"] = f"{limits.memory_bytes // 2}B"
    instance = duckdb.connect(config=config)
    instance.execute("set enable_progress_bar = false")
    return instance


def attach_read_only(instance: duckdb.DuckDBPyConnection, path: Path, name: str) -> None:
    if not os.access(path, os.R_OK):
        raise RecdbError(f"You have no permission to read {path}.")
    try:
        instance.execute(f"attach {literal(path)} as {name} (type duckdb, read_only)")
    except duckdb.Error as error:
        if "lock" in str(error).replace(str(path), "").lower().split():
            raise held_by_writer(path) from error
        raise RecdbError(f"{path} cannot be opened as a database. {error}") from error


def held_by_writer(path: Path) -> BusyError:
    return BusyError(
        f"{path} is locked by a client that opened it read-write. Close that client, or have it"
        " open the file read-only (duckdb -readonly, read_only=True)."
    )
