"""JSON Lines, and a JSON array of the same objects."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from recdb.errors import RecdbError
from recdb.formats.arrow_grid import ArrowGrid
from recdb.formats.grid import Row
from recdb.formats.limits import MAX_COLUMNS, MAX_ROW_BYTES, row_too_long
from recdb.sql_files import sql_text

_BATCH_ROWS = 1 << 18


def json_grid(name: str, path: Path) -> ArrowGrid:
    texts = _texts(name, path)
    batches = []
    while batch := list(islice(texts, _BATCH_ROWS)):
        batches.append(pa.array(batch, pa.large_string()))
    with duckdb.connect() as connection:
        connection.register("texts", pa.table({"text": pa.chunked_array(batches)}))
        connection.execute(sql_text("ingest/json_objects"))
        keys = [key for (key,) in connection.sql(sql_text("ingest/json_keys")).fetchall()]
        if not 0 < len(keys) <= MAX_COLUMNS:
            raise RecdbError(f"{name} is not JSON Lines: one object to a line, with the same keys.")
        pointers = ["/" + key.replace("~", "~0").replace("/", "~1") for key in keys]
        cells = connection.sql(sql_text("ingest/json_cells"), params=[pointers]).to_arrow_table()
        misfits = connection.sql(sql_text("ingest/json_misfits")).fetchall()
    columns = {key: pc.list_element(cells["cells"], n) for n, key in enumerate(keys)}
    grid = ArrowGrid(name, pa.table(columns), cells["line"].to_numpy())
    for line, text in misfits:
        cells_seen = re.split(r"[\s,:\"{}]+", text)
        grid.misfits.append(Row(line, text, cells_seen, "the line is not a JSON object"))
    return grid


def _texts(name: str, path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8") as file:
        texts: Iterator[str] = file
        is_array = file.read(1000).lstrip().startswith("[")
        file.seek(0)
        if is_array:
            try:
                texts = map(json.dumps, json.load(file))
            except (ValueError, RecursionError) as error:
                raise RecdbError(f"{name} is not valid JSON: {error}.") from error
        for line, text in enumerate(texts, start=1):
            if len(text) > MAX_ROW_BYTES:
                raise row_too_long(f"{name}, line {line}")
            yield text.strip()
