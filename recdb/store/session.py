"""The one place that runs SQL."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, cast

import duckdb
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from recdb.errors import RecdbError
from recdb.sql_files import sql_text

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_RAISED_BY_MACRO = "Invalid Input Error: recdb: "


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
        rows = Rows((), [])
        for statement, names in _statements(name):
            rows = self.execute(statement, {key: parameters[key] for key in names}, step=name)
        return rows

    def row(self, name: str, /, **parameters: object) -> dict[str, Any]:
        (row,) = self.rows(name, **parameters).dicts()
        return row

    def value(self, name: str, /, **parameters: object) -> Any:
        return self.rows(name, **parameters).values[0][0]

    def arrow(self, name: str, /, **parameters: object) -> "pa.Table":
        with explained(name):
            return self.duckdb.execute(sql_text(name), parameters).to_arrow_table()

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
        yield
        for name in tables:
            self.duckdb.unregister(name)


@contextmanager
def explained(step: str = "") -> Iterator[None]:
    """Turn DuckDB's failures into a `RecdbError` that names the step."""
    try:
        yield
    except (DBAPIError, duckdb.Error) as error:
        message = str(error.orig if isinstance(error, DBAPIError) else error)
        if message.startswith(_RAISED_BY_MACRO):
            raise RecdbError(message.removeprefix(_RAISED_BY_MACRO)) from None
        if step:
            message = f"{message.splitlines()[0]} (in step {step})"
        raise RecdbError(message) from error


def quoted(name: str) -> str:
    """`name` as an identifier, for DDL, which takes no parameters."""
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    """`text` as a string literal, for ATTACH and COMMENT, which take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


@cache
def _statements(name: str) -> list[tuple[str, set[str]]]:
    with duckdb.connect() as parser:
        statements = parser.extract_statements(sql_text(name))
        return [(statement.query, statement.named_parameters) for statement in statements]
