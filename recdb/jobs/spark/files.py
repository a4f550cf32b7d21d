"""How tasks hand on their work. A file appears whole or not at all, so a task may run twice."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import parquet

Arrays = dict[str, NDArray[Any]]


def numbered(path: Path, *numbers: int) -> Path:
    return path.with_name("-".join([path.name, *map(str, numbers)]))


def write_result(path: Path, table: pa.Table) -> None:
    with _whole(path) as unfinished:
        parquet.write_table(table, unfinished, use_dictionary=False)


def read_result(path: Path) -> pa.Table:
    """A task's Parquet file, or a folder of them."""
    return parquet.read_table(path, partitioning=None)


def columns_of(table: pa.Table) -> Arrays:
    return {name: table[name].to_numpy() for name in table.column_names}


def write_array(path: Path, array: NDArray[Any]) -> None:
    shape = {"shape": " ".join(map(str, array.shape))}
    write_result(path, pa.table({"value": array.ravel()}, metadata=shape))


def read_array(path: Path) -> NDArray[Any]:
    table = read_result(path)
    shape = [int(size) for size in table.schema.metadata[b"shape"].split()]
    return columns_of(table)["value"].reshape(shape)


def write_scratch(path: Path, **arrays: NDArray[Any]) -> None:
    """Flat arrays for later tasks, as Arrow, of which a reader touches only what it needs."""
    row = {
        name: pa.LargeListArray.from_arrays([0, len(array)], np.ascontiguousarray(array))
        for name, array in arrays.items()
    }
    table = pa.table(row)
    with _whole(path) as unfinished, pa.ipc.new_file(str(unfinished), table.schema) as file:
        file.write_table(table)


def map_scratch(path: Path) -> Arrays:
    row = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)
    return {name: row[name].values.to_numpy() for name in row.schema.names}


@contextmanager
def _whole(path: Path) -> Iterator[Path]:
    # Spark and Arrow pass over names that start with a dot.
    unfinished = path.with_name(f".{uuid.uuid4().hex}")
    yield unfinished
    unfinished.replace(path)
