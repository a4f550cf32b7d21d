"""The one place that runs SQL."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import duckdb
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from recdb.errors import RecdbError, StorageError
from recdb.sql_files import sql_text

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_RAISED_BY_MACRO = "Invalid Input Error: recdb: "
_GAVE_OUT = (
    duckdb.FatalException,
    duckdb.IOException,
    duckdb.OutOfMemoryException,
    duckdb.TransactionException,
)
_parsed: dict[str, list[tuple[str, set[str]]]] = {}


@dataclass(frozen=True)
class Rows:
    """A plain result, so that printing ten lines needs no pandas."""

    columns: tuple[str, ...]
    values: list[tuple[Any, ...]]

    def dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.values]

    def column(self, name: str) -> list[Any]:
        position = self.columns.index(name)
        return [row[position] for row in self.values]

    def frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.values, columns=list(self.columns))


class Session:
    """Runs the files in `sql/` by name. Each statement takes the `$parameters` that it names.

    A file may hold several statements; the last one gives the result. Each commits on its own.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    @property
    def duckdb(self) -> duckdb.DuckDBPyConnection:
        """The driver's connection, for bulk results that would crawl through Python rows."""
        return cast("duckdb.DuckDBPyConnection", self.connection.connection.driver_connection)

    def run(self, name: str, /, **parameters: object) -> None:
        self.rows(name, **parameters)

    def rows(self, name: str, /, **parameters: object) -> Rows:
        return self.rows_of(sql_text(name), parameters, step=name)

    def rows_of(self, text: str, parameters: Mapping[str, object], step: str) -> Rows:
        """For the text of several files put together."""
        results = [self.execute(*bound, step=step) for bound in self._bound(text, parameters)]
        return results[-1]

    def row(self, name: str, /, **parameters: object) -> dict[str, Any]:
        (row,) = self.rows(name, **parameters).dicts()
        return row

    def fact(self, name: str) -> dict[str, Any]:
        """Like `row`, but a session whose data cannot change may remember it."""
        return self.row(name)

    def value(self, name: str, /, **parameters: object) -> Any:
        return self.rows(name, **parameters).values[0][0]

    def arrow(self, name: str, /, **parameters: object) -> "pa.Table":
        with explained(name):
            ((query, used),) = self._bound(sql_text(name), parameters)
            return self.duckdb.sql(query, params=used or None).to_arrow_table()

    def frame(self, name: str, /, **parameters: object) -> "pd.DataFrame":
        with explained(name):
            return self.duckdb.execute(*self._bound(sql_text(name), parameters)[0]).df()

    def arrays(self, name: str, /, **parameters: object) -> dict[str, Any]:
        """A NumPy array for each column, none of which may hold a null."""
        with explained(name):
            return self.duckdb.execute(*self._bound(sql_text(name), parameters)[0]).fetchnumpy()

    def execute(
        self, statement: str, parameters: Mapping[str, object] | None = None, step: str = ""
    ) -> Rows:
        """Run text that cannot be a file: a user's own query, or DDL on names found at run time."""
        with explained(step):
            result = self.connection.exec_driver_sql(statement, dict(parameters or {}) or None)
            if not result.returns_rows:
                return Rows((), [])
            return Rows(tuple(result.keys()), [tuple(row) for row in result.fetchall()])

    @contextmanager
    def holding(self, **tables: object) -> Iterator[None]:
        """Let SQL read these Arrow tables or DataFrames by name."""
        for name, table in tables.items():
            self.duckdb.register(name, table)
        try:
            yield
        finally:
            # After a fatal error this fails too, and would hide the cause.
            with suppress(duckdb.Error):
                for name in tables:
                    self.duckdb.unregister(name)

    def _bound(
        self, text: str, parameters: Mapping[str, object]
    ) -> list[tuple[str, dict[str, object]]]:
        """Each statement with the parameters that it names, since DuckDB refuses any others."""
        if text not in _parsed:
            found = self.duckdb.extract_statements(text)
            _parsed[text] = [(statement.query, statement.named_parameters) for statement in found]
        return [(query, {key: parameters[key] for key in keys}) for query, keys in _parsed[text]]


@contextmanager
def explained(step: str = "") -> Iterator[None]:
    """Turn DuckDB's failures into a `RecdbError` that names the step."""
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise
    except (DBAPIError, duckdb.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        message = str(cause)
        if message.startswith(_RAISED_BY_MACRO):
            raise RecdbError(message.removeprefix(_RAISED_BY_MACRO)) from None
        if step:
            message = f"{message.splitlines()[0]} (in step {step})"
        if "attached in read-only mode" in message:
            message = "This query only reads. To change tables of your own, add --write."
        raise (StorageError if isinstance(cause, _GAVE_OUT) else RecdbError)(message) from error


def quoted(name: str) -> str:
    """`name` as an identifier, for DDL, which takes no parameters."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    """`text` as a string literal, for ATTACH and COMMENT, which take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"
