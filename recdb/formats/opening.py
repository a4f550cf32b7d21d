"""Open a file as a grid. Its bytes say what kind it is, not its name."""

from pathlib import Path

from recdb.formats.grid import Grid
from recdb.formats.options import ReadOptions
from recdb.formats.sources import Source, is_workbook, reading, starts_with
from recdb.formats.text_grid import TextGrid, as_utf8


def open_grid(source: Source, options: ReadOptions, scratch: Path) -> Grid:
    # The readers are imported late because pyarrow and openpyxl take a while.
    with reading(source.name):
        if starts_with(source.path, b"PAR1"):
            from recdb.formats.arrow_grid import parquet_grid

            return parquet_grid(source)
        if is_workbook(source.path):
            from recdb.formats.workbook import workbook_grid

            return workbook_grid(source, options, scratch)
        path, digest = as_utf8(source, scratch)
        if _opens_with_brace(path):
            from recdb.formats.json_lines import json_grid

            return json_grid(source.name, path)
        return TextGrid(source.name, path, digest, options, scratch)


def _opens_with_brace(path: Path) -> bool:
    with path.open(encoding="utf-8") as file:
        return "".join(file.read(1000).split()).startswith(('{"', '[{"'))
