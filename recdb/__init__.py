"""A recommender that lives in a DuckDB file and answers in plain SQL."""

from recdb import tables
from recdb.database import Database, connect
from recdb.errors import BusyError, RecdbError, UnsuitableDataError

__all__ = ["BusyError", "Database", "RecdbError", "UnsuitableDataError", "connect", "tables"]
