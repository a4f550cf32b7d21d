"""Tables that come with their own column names and types: DataFrames, Parquet, query results."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from recdb.errors import RecdbError
from recdb.formats.grid import NumberTypes, Row, column_names
from recdb.formats.limits import MAX_ROW_BYTES, row_too_long
from recdb.formats.sources import Source

if TYPE_CHECKING:
    import pandas as pd


class ArrowGrid:
    """A row's line is its position, from 1, unless `lines` says otherwise."""

    def __init__(self, name: str, table: pa.Table, lines: Sequence[int] | None = None) -> None:
        self.name = name
        self.width: int = table.num_columns
        numbered = table.column_names == [str(n) for n in range(self.width)]
        self.header: list[str] | None = None if numbered else table.column_names
        self.notes: list[str] = []
        self.misfits: list[Row] = []
        self._lines = range(1, len(table) + 1) if lines is None else lines
        columns = [_plain(name, column) for column in table.columns]
        self._table = pa.table(columns, names=column_names(self.width))
        self.sample = [row.cells for _, row in self.locate(range(min(20, len(table))))]

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(repr(self.header).encode())
        for batch in self._table.to_batches(1 << 20):
            digest.update(batch.serialize())
        return digest.hexdigest()

    def exact_numbers(self, wanted: NumberTypes) -> NumberTypes:
        types = self._table.schema.types
        return {
            position: kind
            for position, kind in wanted.items()
            if pa.types.is_signed_integer(types[position])
            or (kind == "DOUBLE" and pa.types.is_float64(types[position]))
        }

    def relation(self, connection: DuckDBPyConnection, numbers: NumberTypes) -> DuckDBPyRelation:
        # DuckDB gives each batch to one thread.
        batches = self._table.to_batches(1 << 18)
        rows = connection.from_arrow(pa.Table.from_batches(batches, self._table.schema))
        casts = (
            _cast(column, str(rows.types[position]), numbers.get(position, "VARCHAR"))
            for position, column in enumerate(rows.columns)
        )
        return rows.project(", ".join(casts))

    def tidy(self) -> bool:
        return False

    def locate(self, positions: Collection[int]) -> Iterator[tuple[int, Row]]:
        for position in sorted(positions):
            cells = [_text(column[position]) for column in self._table.columns]
            yield position, Row(self._lines[position], ",".join(cells), cells)


def frame_grid(name: str, frame: "pd.DataFrame") -> ArrowGrid:
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    columns = [arrow_column(column) for _, column in frame.items()]
    return ArrowGrid(name, pa.table(columns, names=[str(label) for label in frame.columns]))


def parquet_grid(source: Source) -> ArrowGrid:
    from pyarrow.parquet import ParquetFile

    try:
        with source.path.open("rb") as file:
            table = ParquetFile(file).read()
        table.validate(full=True)
    except (pa.ArrowException, ValueError) as error:
        raise RecdbError(f"{source.name} cannot be read as Parquet: {error}") from error
    return ArrowGrid(source.name, table)


def arrow_column(values: Any) -> pa.Array:
    """Values of mixed types, or of a type that Arrow lacks, become text."""
    try:
        column = pa.array(values, from_pandas=True)
        if not isinstance(column.type, pa.BaseExtensionType):
            return column
    except (pa.ArrowException, OverflowError, TypeError):
        pass
    from pandas import isna

    return pa.array([None if isna(value) is True else str(value) for value in values], pa.string())


def _plain(name: str, column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    kind = column.type
    if pa.types.is_timestamp(kind):
        # Arrow holds zoned times in UTC.
        return column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_float16(kind):
        return column.cast(pa.float32())
    if pa.types.is_null(kind):
        return column.cast(pa.string())
    is_text = pa.types.is_string(kind) or pa.types.is_large_string(kind)
    if is_text and (pc.max(pc.binary_length(column)).as_py() or 0) > MAX_ROW_BYTES:
        raise row_too_long(name)
    return column


def _cast(column: str, given_type: str, wanted_type: str) -> str:
    nested = given_type.endswith("]") or given_type.startswith(("STRUCT", "MAP"))
    return f"{f'to_json({column})' if nested else column}::{wanted_type} as {column}"


def _text(cell: pa.Scalar) -> str:
    try:
        return str(cell.as_py()).strip() if cell.is_valid else ""
    except (OverflowError, ValueError):
        return repr(cell)
