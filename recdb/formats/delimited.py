"""Cut delimited text into rows, with their line numbers.

DuckDB parses the bulk. This finds the header, the rows that DuckDB would stop at, and the line that
a refused row stands on.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from recdb.formats.limits import MAX_ROW_BYTES

_INSIDE_QUOTES = r'(?:[^"]++|"")*+'
_STAYS_OPEN = re.compile(_INSIDE_QUOTES)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoting: bool = True

    def rows(self, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
        """Each row's first line number and its text. Empty lines are left out."""
        numbered = enumerate(lines, start=1)
        ahead: deque[tuple[int, str]] = deque()
        for first in numbered:
            if '"' not in first[1] or not self.quoting:
                if text := first[1].rstrip("\r\n"):
                    yield first[0], text
                continue
            ahead.append(first)
            while ahead:
                line, text = ahead.popleft()
                if self._left_open(text):
                    text = self._close(text, ahead, numbered)
                if text := text.rstrip("\r\n"):
                    yield line, text

    def cells(self, text: str) -> list[str] | None:
        """None if a quote is never closed."""
        if '"' not in text or not self.quoting:
            return [cell.strip() for cell in text.split(self.separator)]
        cells = []
        for match in self._cell.finditer(text + self.separator):
            quoted, unclosed, bare = match.groups()
            if unclosed is not None:
                return None
            cells.append((bare if quoted is None else quoted.replace('""', '"')).strip())
        return cells

    def text(self, cells: Iterable[str]) -> str:
        """The row as DuckDB reads it."""
        if self.quoting:
            cells = ('"' + cell.replace('"', '""') + '"' for cell in cells)
        return self.separator.join(cells)

    @cached_property
    def _cell(self) -> re.Pattern[str]:
        """A cell such as `"Weird Al" Yankovic` is bare: its quotes are part of it."""
        end = re.escape(self.separator)
        return re.compile(
            rf' *+"({_INSIDE_QUOTES})" *?{end}| *+"({_INSIDE_QUOTES})\Z|(.*?){end}', re.DOTALL
        )

    def _left_open(self, line: str) -> bool:
        return line.count('"') % 2 == 1 and self.cells(line.rstrip("\r\n")) is None

    def _close(
        self, text: str, ahead: deque[tuple[int, str]], numbered: Iterator[tuple[int, str]]
    ) -> str:
        """Take the lines that close this quote. If none do, one line is lost and not the rest."""
        taken, size = [], len(text)
        while size <= MAX_ROW_BYTES:
            following = ahead.popleft() if ahead else next(numbered, None)
            if following is None:
                break
            taken.append(following)
            size += len(following[1])
            if _STAYS_OPEN.fullmatch(following[1]):
                continue
            rest = '"' + following[1].rstrip("\r\n")
            closing = self._cell.match(rest + self.separator)
            if closing is None or closing[1] is None:
                break
            if self.cells(rest) is not None:
                return text + "".join(line for _, line in taken)
        ahead.extendleft(reversed(taken))
        return text
