"""Let the SQL in `sql/ingest` read a table's rows."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import TypeVar

import duckdb

from recdb.errors import RecdbError
from recdb.formats.grid import Grid, NumberTypes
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
    session: Session,
    grid: Grid,
    columns: Mapping[str, str],
    read: Callable[[], _Result],
    numbers: NumberTypes | None = None,
) -> _Result:
    """Call `read` while the view `given` has these expressions over the grid's cells."""
    while True:
        try:
            with explained():
                rows = grid.relation(session.duckdb, numbers or {})
                given = rows.project(", ".join(f"{sql} as {n}" for n, sql in columns.items()))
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
