"""Results go to stdout; notes go to stderr."""

import csv
import json
import math
import sys
from datetime import datetime
from decimal import Decimal

from recdb.cli.options import Format
from recdb.spreadsheets import as_cell
from recdb.store.session import Rows
from recdb.wording import printable


def note(text: str) -> None:
    print(*map(printable, text.split("\n")), sep="\n", file=sys.stderr, flush=True)


def print_rows(rows: Rows, output_format: Format = "table") -> None:
    if output_format == "json":
        print(json.dumps(_for_json(rows.dicts()), ensure_ascii=False, indent=2, default=str))
    elif output_format == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerows(map(as_cell, row) for row in [rows.columns, *rows.values])
    elif rows.columns == ("prediction",) and len(rows.values) == 1:
        print(_shown(rows.values[0][0]))
    elif rows.columns:
        print(table(rows))


def table(rows: Rows) -> str:
    """Plain aligned text. Nothing is cut short, and no title is read as markup."""
    columns = []
    for position, name in enumerate(rows.columns):
        values = [row[position] for row in rows.values]
        cells = [name, *map(_shown, values)]
        width = max(map(len, cells))
        numeric = any(type(value) in (int, float, Decimal) for value in values)
        cells.insert(1, "-" * width)
        columns.append([cell.rjust(width) if numeric else cell.ljust(width) for cell in cells])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _shown(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.4f}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    return printable(str(value))


def _for_json(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _for_json(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_for_json(part) for part in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    return value.isoformat() if isinstance(value, datetime) else value
