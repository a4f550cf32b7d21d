"""Let the SQL in `sql/ingest` read a table's rows."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeVar

import duckdb

from recdb.errors import RecdbError
from recdb.formats.grid import Grid
from recdb.store.publishing import Draft
from recdb.store.session import Session, explained

_Result = TypeVar("_Result")


@contextmanager
def workspace(draft: Draft) -> Iterator[Path]:
    """A scratch folder and empty incoming tables. The draft may live on, so both go afterwards."""
    others = set(draft.rows("ingest/temporary_tables").column("table_name"))
    scratch = Path(mkdtemp(dir=draft.folder))
    draft.run("ingest/begin")
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch)
        # After a fatal error this fails too, and would hide the cause.
        with suppress(RecdbError):
            for name in set(draft.rows("ingest/temporary_tables").column("table_name")) - others:
                draft.execute(f"drop table temp.{name}")


def read_given(
    session: Session, grid: Grid, columns: Mapping[str, str], read: Callable[[], _Result]
) -> _Result:
    """Call `read` while the view `given` has these expressions over the grid's cells, as text."""
    while True:
        try:
            with explained():
                rows = grid.relation(session.duckdb)
                texts = rows.project(", ".join(map(_as_text, rows.columns, map(str, rows.types))))
                given = texts.project(", ".join(f"{sql} as {n}" for n, sql in columns.items()))
            with session.holding(given=given):
                return read()
        except RecdbError as error:
            unreadable = (
                duckdb.InvalidInputException,
                duckdb.IOException,
                duckdb.ConversionException,
            )
            cause = getattr(error.__cause__, "orig", error.__cause__)
            if not isinstance(cause, unreadable):
                raise
            if not grid.tidy():
                raise type(error)(f"{grid.name} cannot be read. {error}") from error


def cell(position: int | None) -> str:
    return "null::varchar" if position is None else f"c{position}"


def _as_text(column: str, sql_type: str) -> str:
    nested = sql_type.endswith("]") or sql_type.startswith(("STRUCT", "MAP"))
    return f"{f'to_json({column})' if nested else column}::varchar as {column}"
