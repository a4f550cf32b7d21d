"""Turn a request into tables."""

import hashlib
from os import PathLike
from pathlib import Path
from typing import get_args

from recdb.errors import RecdbError
from recdb.formats.grid import Grid
from recdb.formats.opening import open_grid
from recdb.formats.options import ReadOptions
from recdb.formats.roles import Role, UnknownRoleError, role_by_name
from recdb.formats.sources import Source, find_sources
from recdb.formats.table import Table, named_columns, understand
from recdb.jobs.load.request import Input, LoadRequest


def read_options(request: LoadRequest, implicit: bool) -> ReadOptions:
    columns = {name: str(heading) for name, heading in (request.columns or {}).items()}
    return ReadOptions(columns, request.separator, request.header, request.sheet, implicit)


def file_tables(
    request: LoadRequest, options: ReadOptions, scratch: Path, notes: list[str]
) -> list[Table]:
    inputs: list[tuple[Input, Role | None]] = [(path, None) for path in request.paths]
    inputs += [(x, role) for role in get_args(Role) if (x := getattr(request, role)) is not None]
    if not inputs and request.url is None:
        raise RecdbError("Name something to load: a folder, a file, or --from-url with --query.")
    tables = []
    for given, role in inputs:
        if not isinstance(given, str | PathLike):
            tables.append(understand(_frame_grid(given, role), role, options))
            continue
        sources = find_sources(Path(given).expanduser(), scratch, notes)
        if role is not None and len(sources) > 1:
            raise RecdbError(f"--{role} takes one file, and {given} holds {len(sources)}.")
        found = [_table(source, role, options, scratch, notes) for source in sources]
        if not any(found):
            raise RecdbError(f"Found nothing to load in {given}. {notes[-1]}")
        tables += filter(None, found)
    return tables


def query_tables(request: LoadRequest, options: ReadOptions) -> list[Table]:
    if request.url is None or request.query is None:
        return []
    from recdb.formats.query import query_grid

    grid = query_grid(request.url, request.query)
    # Each run's rejected rows replace those of the last.
    grid.digest = hashlib.sha256(f"{grid.name} {request.query}".encode()).hexdigest()
    return [understand(grid, None, options)]


def check_columns_were_found(tables: list[Table], options: ReadOptions) -> None:
    for name, heading in options.columns.items():
        alone = ReadOptions({name: heading})
        if not any(named_columns(table.grid, alone) for table in tables):
            headings = [h for table in tables for h in table.grid.header or () if h]
            raise RecdbError(
                f"--columns names {heading!r}, and there is no such column. The columns are:"
                f" {', '.join(headings) or 'unnamed, and go by their positions from 1'}."
            )


def _table(
    source: Source, role: Role | None, options: ReadOptions, scratch: Path, notes: list[str]
) -> Table | None:
    """None for a file that merely lies in the same folder as the data."""
    expected = source.named or role is not None or role_by_name(source.name) in ("ratings", "items")
    is_prose = Path(source.name).suffix.lower() in ("", ".txt", ".json")
    try:
        return understand(open_grid(source, options, scratch), role, options)
    except RecdbError as error:
        if expected or not (is_prose or isinstance(error, UnknownRoleError)):
            raise
        notes.append(f"Skipped a file. {error}")
        return None


def _frame_grid(frame: object, role: Role | None) -> Grid:
    from pandas import DataFrame

    from recdb.formats.arrow_grid import frame_grid

    if not isinstance(frame, DataFrame):
        raise RecdbError(f"Load takes paths and pandas DataFrames, not {type(frame).__name__}.")
    name = f"the {role} DataFrame" if role else "the DataFrame"
    if frame.shape[1] == 0:
        raise RecdbError(f"There are no columns in {name}.")
    return frame_grid(name, frame)
