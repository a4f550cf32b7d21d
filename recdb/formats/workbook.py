"""Excel workbooks. A sheet is written out as CSV and read as any other."""

import csv
import hashlib
import warnings
import zipfile
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from recdb.errors import RecdbError, unknown
from recdb.formats.limits import check_unpacked_size
from recdb.formats.options import ReadOptions
from recdb.formats.sources import Source, scratch_file
from recdb.formats.spellings import meaning
from recdb.formats.text_grid import TextGrid


def workbook_grid(source: Source, options: ReadOptions, scratch: Path) -> TextGrid:
    with zipfile.ZipFile(source.path) as archive:
        unpacked_bytes = sum(member.file_size for member in archive.infolist())
    check_unpacked_size(source.name, source.path.stat().st_size, unpacked_bytes)
    copy = scratch_file(scratch)
    try:
        with source.path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            sheets = load_workbook(file, read_only=True, data_only=True).worksheets
            sheet = _choose(source.name, sheets, options.sheet)
            _write(sheet, copy)
    except RecdbError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML and zip readers raise.
        raise RecdbError(f"{source.name} cannot be read as a workbook: {error}") from error
    digest = hashlib.sha256(copy.read_bytes()).hexdigest()
    grid = TextGrid(source.name, copy, digest, replace(options, separator=","), scratch)
    if len(sheets) > 1 and options.sheet is None:
        grid.notes.append(f"{source.name}: read the sheet {sheet.title!r}; --sheet names another.")
    return grid


def _choose(name: str, sheets: list[Any], wanted: str | None) -> Any:
    for sheet in sheets:
        # Some programs declare a size that cuts off the sheet's rows.
        sheet.reset_dimensions()
    by_title = {sheet.title: sheet for sheet in sheets}
    if wanted is not None:
        if wanted not in by_title:
            raise unknown("sheet", wanted, by_title)
        return by_title[wanted]
    heads = {title: list(islice(sheet.values, 30)) for title, sheet in by_title.items()}
    filled = [title for title, rows in heads.items() if any(map(any, rows))]
    tables = [title for title in filled if any(map(_is_header, heads[title]))] or filled
    if len(tables) > 1:
        raise RecdbError(f"{name} has several sheets ({', '.join(tables)}). Name one with --sheet.")
    return by_title[tables[0]] if tables else sheets[0]


def _is_header(row: tuple[object, ...]) -> bool:
    return sum(meaning(str(cell)) is not None for cell in row) > 1


def _write(sheet: Any, path: Path) -> None:
    """One line to a row, so that line numbers are the sheet's row numbers."""
    rows = [
        ["" if cell is None else " ".join(str(cell).splitlines()) for cell in row]
        for row in sheet.values
    ]
    width = max(map(len, rows), default=0)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(row + [""] * (width - len(row)) for row in rows)
