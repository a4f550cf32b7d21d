"""Rows and columns, whatever kind of file they came from."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from duckdb import DuckDBPyConnection, DuckDBPyRelation

NumberTypes = Mapping[int, Literal["BIGINT", "DOUBLE"]]
"""A type for some columns, by their positions."""


@dataclass(frozen=True)
class Row:
    line: int
    text: str
    cells: list[str]
    problem: str | None = None
    """Why the row does not fit its table."""

    @property
    def blank(self) -> bool:
        return not any(self.cells)


class Grid(Protocol):
    name: str
    header: list[str] | None
    width: int
    sample: list[list[str]]
    """The first rows under the header."""
    notes: list[str]
    misfits: list[Row]
    """The rows that `relation` leaves out."""

    @property
    def digest(self) -> str:
        """Equal for equal contents."""

    def exact_numbers(self, wanted: NumberTypes) -> NumberTypes:
        """Those of these columns that are known to lose nothing as such numbers."""

    def relation(self, connection: DuckDBPyConnection, numbers: NumberTypes) -> DuckDBPyRelation:
        """The rows in order, in columns c0, c1 and so on. All but the `numbers` are text."""

    def tidy(self) -> bool:
        """After DuckDB failed on `relation`, set the misfits aside. False if that cannot help."""

    def locate(self, positions: Collection[int]) -> Iterator[tuple[int, Row]]:
        """The rows at these positions of `relation`, as the user would see them."""


def column_names(width: int) -> list[str]:
    return [f"c{position}" for position in range(width)]
