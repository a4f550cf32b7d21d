"""A recommender that lives in a DuckDB file and answers in plain SQL."""

from importlib import import_module
from typing import TYPE_CHECKING

from recdb.errors import BusyError, RecdbError, UnsuitableDataError

if TYPE_CHECKING:
    from recdb import tables
    from recdb.database import Database, connect

__all__ = ["BusyError", "Database", "RecdbError", "UnsuitableDataError", "connect", "tables"]


def __getattr__(name: str) -> object:
    """Loads these on first use, so that the command line and Spark's executors start quickly."""
    if name == "tables":
        return import_module("recdb.tables")
    if name in ("Database", "connect"):
        return getattr(import_module("recdb.database"), name)
    raise AttributeError(f"module 'recdb' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
