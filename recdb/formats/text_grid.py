"""CSV and its relatives."""

import glob
import hashlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TextIO

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from recdb.errors import RecdbError
from recdb.formats.blocks import map_blocks
from recdb.formats.grid import NumberTypes, Row, column_names
from recdb.formats.layout import find_layout
from recdb.formats.limits import MAX_ROW_BYTES, row_too_long
from recdb.formats.options import ReadOptions
from recdb.formats.plain_numbers import plain_numbers
from recdb.formats.sources import Source, reading, scratch_file

_HEAD_LINES = 1000


def as_utf8(source: Source, scratch: Path) -> tuple[Path, str]:
    """The source's text in a UTF-8 file, and the digest of its bytes."""
    blocks = map_blocks(
        lambda block: (hashlib.sha256(block).digest(), block.isascii()), source.path
    )
    digest = hashlib.sha256(b"".join(part for part, _ in blocks))
    if all(is_ascii for _, is_ascii in blocks):
        return source.path, digest.hexdigest()

    from charset_normalizer import from_bytes

    # The first of these that fits: left to judge, it takes some short UTF-8 for Windows-1252.
    encodings = ["utf_8", "utf_16", "cp1252"]
    readings = from_bytes(source.path.read_bytes(), cp_isolation=encodings, threshold=100)
    text = min(readings, key=lambda reading: encodings.index(reading.encoding), default=None)
    if text is None:
        raise not_text(source.name)
    copy = scratch_file(scratch)
    copy.write_text(str(text), encoding="utf-8", newline="")
    return copy, digest.hexdigest()


def not_text(name: str) -> RecdbError:
    return RecdbError(
        f"{name} is not a kind of file that recdb reads: text in UTF-8, Windows-1252 or UTF-16"
        " with a byte-order mark, Parquet, xlsx, gz or zip."
    )


class TextGrid:
    def __init__(
        self, name: str, path: Path, digest: str, options: ReadOptions, scratch: Path
    ) -> None:
        self.name = name
        self.digest = digest
        self.misfits: list[Row] = []
        self._path = path
        self._scratch = scratch
        self._tidied: Path | None = None
        self._layout = layout = find_layout(name, self._head(), options)
        self.width = layout.width
        self.header = layout.header.cells[: self.width] if layout.header else None
        self.sample = [row.cells for row in layout.sample if len(row.cells) >= self.width]
        self.notes = [
            f"{name}, line {row.line}: skipped {row.text[:60]!r}, above the table."
            for row in layout.titles
        ]

    def exact_numbers(self, wanted: NumberTypes) -> NumberTypes:
        with reading(self.name):
            return plain_numbers(self._path, self._layout, wanted)

    def relation(self, connection: DuckDBPyConnection, numbers: NumberTypes) -> DuckDBPyRelation:
        if self._misleads_duckdb():
            self.tidy()
        quote = '"' if self._layout.dialect.quoting else ""
        # DuckDB's own detection rounds ratings and drops leading zeros, so all is spelt out.
        return connection.read_csv(
            glob.escape(str(self._tidied or self._path)),
            auto_detect=False,
            header=False,
            skiprows=0 if self._tidied else self._layout.first_line - 1,
            columns={
                name: numbers.get(position, "VARCHAR")
                for position, name in enumerate(column_names(self.width))
            },
            sep=self._layout.dialect.separator,
            quotechar=quote,
            escapechar=quote,
            compression="none",
            hive_partitioning=False,
            max_line_size=MAX_ROW_BYTES + 3 * self.width,
        )

    def tidy(self) -> bool:
        if self._tidied:
            return False
        self._tidied = scratch_file(self._scratch)
        with reading(self.name), self._tidied.open("w", encoding="utf-8", newline="") as copy:
            copy.writelines(f"{text}\n" for _, _, text in self._fitting_rows(self.misfits))
        return True

    def locate(self, positions: Collection[int]) -> Iterator[tuple[int, Row]]:
        wanted = set(positions)
        for position, (line, text, _) in enumerate(self._fitting_rows([])):
            if position in wanted:
                yield position, Row(line, text, self._layout.dialect.cells(text) or [])
                wanted.remove(position)
                if not wanted:
                    return

    def _misleads_duckdb(self) -> bool:
        """It skips rows and not lines, and keeps a quote that follows several spaces."""
        layout = self._layout
        return (
            any('"' in row.text for row in layout.titles)
            or (layout.header is not None and "\n" in layout.header.text)
            or any(
                f"{layout.dialect.separator}  " in r.text and '"' in r.text for r in layout.sample
            )
        )

    def _fitting_rows(self, misfits: list[Row]) -> Iterator[tuple[int, str, str]]:
        """Each row's line, its text, and a spelling of it that DuckDB accepts."""
        dialect, width, first_line = self._layout.dialect, self.width, self._layout.first_line
        separator = dialect.separator
        with self._open() as file:
            for line, text in dialect.rows(file):
                if line < first_line:
                    continue
                if len(text) > MAX_ROW_BYTES // 4 and len(text.encode()) > MAX_ROW_BYTES:
                    raise row_too_long(f"{self.name}, line {line}")
                if '"' not in text and text.count(separator) == width - 1:
                    yield line, text, text
                elif (cells := dialect.cells(text)) is None:
                    problem = "a quotation mark is never closed"
                    misfits.append(Row(line, text, text.split(separator), problem))
                elif len(cells) >= width and not any(cells[width:]):
                    yield line, text, dialect.text(cells[:width])
                elif any(cells):
                    problem = f"expected {width} cells, found {len(cells)}"
                    misfits.append(Row(line, text, cells, problem))

    def _open(self) -> TextIO:
        return self._path.open(encoding="utf-8", newline="")

    def _head(self) -> list[str]:
        lines: list[str] = []
        size = 0
        with self._open() as file:
            while len(lines) < _HEAD_LINES and size < MAX_ROW_BYTES // 8:
                if not (line := file.readline(MAX_ROW_BYTES + 3)):
                    break
                if "\0" in line and not lines:
                    raise not_text(self.name)
                if len(line) > MAX_ROW_BYTES + 2:
                    raise row_too_long(f"{self.name}, line {len(lines) + 1}")
                lines.append(line)
                size += len(line) if len(lines) > 10 else 0
        return lines
