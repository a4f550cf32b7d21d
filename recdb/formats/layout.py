"""Find the separator and the header from a file's first lines."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from recdb.errors import RecdbError
from recdb.formats.delimited import Dialect
from recdb.formats.grid import Row
from recdb.formats.options import ReadOptions
from recdb.formats.spellings import is_number, meaning, plain

_SAMPLE_ROWS = 200
_ROWS_ABOVE_HEADER = 30
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


@dataclass(frozen=True)
class Layout:
    dialect: Dialect
    width: int
    header: Row | None
    titles: list[Row]
    """What stands above the table."""
    sample: list[Row]
    first_line: int
    """Where the data begins."""
    first_byte: int


def find_layout(name: str, lines: list[str], options: ReadOptions) -> Layout:
    readings = {dialect: _rows(dialect, lines) for dialect in _dialects(options.separator) if lines}
    if not any(readings.values()):
        raise RecdbError(f"{name} is empty.")
    dialect = max(readings, key=lambda dialect: _fit(dialect, readings[dialect], options))
    rows = readings[dialect]
    width = _usual_width(rows)[0]
    if width < 2:
        raise RecdbError(
            f"{name} has only one column. If it has more, name their separator with --separator."
        )

    start = None if options.header is False else _known_header(rows, options)
    has_header = start is not None
    if start is None:
        start = next((n for n, row in enumerate(rows) if not _is_title(row, width)), 0)
        has_header = options.header if options.header is not None else _heads(name, rows[start:])
    first, titles = rows[start], rows[:start]
    header, sample, first_line = None, rows[start:], first.line
    if has_header:
        header, sample = first, rows[start + 1 :]
        first_line += len(re.findall(r"\r\n?|\n", first.text)) + 1
        width = len(first.cells)
        # Separators that trail only the header add no column.
        while width > _usual_width(rows)[0] and not first.cells[width - 1]:
            width -= 1
    first_byte = len("".join(lines[: first_line - 1]).encode())
    return Layout(dialect, width, header, titles, sample, first_line, first_byte)


def _dialects(given: str | None) -> list[Dialect]:
    separators = ["::", "\t", ";", ",", "|", " "]
    if given is not None:
        separators = [_SEPARATOR_NAMES.get(given, given)]
        if not 1 <= len(separators[0].encode()) <= 4 or set(separators[0]) & set('"\r\n\0'):
            raise RecdbError(f"--separator takes something like , or ; or tab, not {given!r}.")
    # MovieLens never quotes, and its tags begin with all kinds of quotation marks.
    return [Dialect(separator, quoting=separator != "::") for separator in separators]


def _rows(dialect: Dialect, lines: list[str]) -> list[Row]:
    rows = (Row(line, text, dialect.cells(text) or [text]) for line, text in dialect.rows(lines))
    return list(islice((row for row in rows if not row.blank), _SAMPLE_ROWS))


def _usual_width(rows: list[Row]) -> tuple[int, float]:
    """The commonest width, and the share of rows that have it."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if not widths:
        return 1, 0
    width, count = max(widths.items(), key=lambda entry: entry[::-1])
    return width, count / len(rows)


def _fit(dialect: Dialect, rows: list[Row], options: ReadOptions) -> tuple[float, ...]:
    """The right separator reveals a header, or else cuts rows evenly and sets numbers apart."""
    width, share = _usual_width(rows)
    if dialect.separator == " ":
        return 0, share / 2, 0
    header = _known_header(rows, options)
    known = 0 if header is None or width < 2 else _known_headings(rows[header], options)
    # Commas and pipes also turn up inside cells: in decimals, titles and lists of genres.
    unmistakable = dialect.separator in ("::", "\t") or (dialect.separator == ";" and width > 2)
    numbers = sum(is_number(cell) for row in rows for cell in row.cells)
    return known, share * (1.25 if unmistakable else 1), numbers


def _known_headings(row: Row, options: ReadOptions) -> int:
    named = {plain(name) for name in options.columns.values() if not is_number(name)}
    return sum(meaning(cell) is not None or plain(cell) in named for cell in set(row.cells))


def _known_header(rows: list[Row], options: ReadOptions) -> int | None:
    """The row above the data that has the most familiar headings."""
    width = _usual_width(rows)[0]
    best, most, on_top = None, 0, True
    for position, row in enumerate(rows[:_ROWS_ABOVE_HEADER]):
        known, numbers = _known_headings(row, options), sum(map(is_number, row.cells))
        is_title = _is_title(row, width)
        if known < 2 and not is_title and (numbers > 1 or is_number(row.cells[0])):
            break
        # A lone familiar word further down is data, such as a product called "Game".
        could_head = on_top and not numbers and not is_title
        if known > most and (known > 1 or could_head):
            best, most = position, known
        on_top = on_top and is_title
    return best


def _is_title(row: Row, width: int) -> bool:
    filled = [cell for cell in row.cells if cell]
    narrow = len(filled) < 2 or len(row.cells) < width
    return narrow and not is_number(filled[0]) and sum(map(is_number, filled)) < 2


def _heads(name: str, rows: list[Row]) -> bool:
    """Whether the first row is a header, though none of its words is familiar."""
    first, below = rows[0].cells, [row.cells for row in rows[1:]]
    numbered = [cell for cell in first if cell] == [str(n) for n in range(max(3, len(first)))]
    if not numbered:
        if any(map(is_number, first)):
            return False
        if any(cell and cell in row[n : n + 1] for row in below for n, cell in enumerate(first)):
            return False
        if any(is_number(cell) for row in below for cell in row):
            return True
    raise RecdbError(
        f"{name}, line {rows[0].line}: cannot tell whether {rows[0].text[:80]!r} is a header or"
        " data. Say which with --header or --no-header."
    )
