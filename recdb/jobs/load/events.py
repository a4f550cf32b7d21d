"""Stage ratings or tags: who, what, a value and when."""

import re
from functools import partial

from recdb.errors import RecdbError
from recdb.formats.grid import NumberTypes
from recdb.formats.table import Table
from recdb.jobs.load.rejecting import rejected_rows
from recdb.jobs.load.staging import cell, read_given
from recdb.jobs.load.summary import RejectedRow
from recdb.store.session import Session

_IDS = ("user_id", "item_id")
_SPREADSHEET_DAYS = (25_569, 73_051)  # 1970 to 2100
_COMPACT_DATES = (19_000_101, 21_000_101)


def stage_events(
    draft: Session, tables: list[Table], implicit: bool, date_order: str | None
) -> list[range]:
    """Fill `staged_events`. Gives the rows that each table has there."""
    try:
        # Integer ids take half the memory of text, and join and sort faster.
        if all(map(_begins_with_integer_ids, tables)):
            return _stage(draft, tables, implicit, date_order, integer_ids=True)
    except RecdbError as error:
        if str(error) != "not an integer id":
            raise
    spans = _stage(draft, tables, implicit, date_order, integer_ids=False)
    headings = [table.heading(column) for table in tables for column in _IDS]
    draft.run("ingest/blank_missing_ids", headings=headings)
    return spans


def accept_events(
    draft: Session, tables: list[Table], spans: list[range], strict: bool
) -> list[RejectedRow]:
    """Pass on the staged rows that are not in `bad_rows`."""
    rejected = [
        row
        for table, rows in zip(tables, spans, strict=True)
        for row in rejected_rows(draft, table, rows, strict)
    ]
    draft.run("ingest/drop_bad_events")
    incoming = f"incoming_{tables[0].role}"
    draft.execute(f"drop table {incoming}; alter table staged_events rename to {incoming}")
    return rejected


def _stage(
    draft: Session, tables: list[Table], implicit: bool, date_order: str | None, integer_ids: bool
) -> list[range]:
    id_type = "bigint" if integer_ids else "varchar"
    column, value_type, read_value = (
        ("tag", "varchar", "trimmed")
        if tables[0].role == "tags"
        else ("rating", "double", "parse_count" if implicit else "parse_number")
    )
    draft.execute(
        f"create or replace temp table staged_events (user_id {id_type}, item_id {id_type},"
        f" value {value_type}, happened_at timestamp, time_text varchar)"
    )
    spans, start = [], 0
    for table in tables:
        if implicit:
            _refuse_doubtful_counts(table)
        numbers = table.grid.exact_numbers(_number_types(table)) if integer_ids else {}
        value = table.columns.get(column)
        is_read = value in numbers and not implicit
        columns = {
            **_id_columns(table, integer_ids, numbers),
            "value": cell(value) if is_read else f"_core.{read_value}({cell(value)}::varchar)",
            "time": cell(table.columns.get("time")),
        }
        stage = partial(draft.value, "ingest/stage_events")
        count = read_given(draft, table.grid, columns, stage, numbers)
        if "time" in table.columns:
            _settle_dates(draft, table, start, date_order)
            _reread_numbered_days(draft, start)
        spans.append(range(start, start + count))
        start += count
    return spans


def _begins_with_integer_ids(table: Table) -> bool:
    positions = [table.columns[name] for name in _IDS if name in table.columns]
    return all(re.fullmatch(r"-?\d*", row[n]) for row in table.grid.sample for n in positions)


def _number_types(table: Table) -> NumberTypes:
    columns = table.columns
    ratings: NumberTypes = {columns["rating"]: "DOUBLE"} if "rating" in columns else {}
    return {**ratings, **{columns[name]: "BIGINT" for name in (*_IDS, "time") if name in columns}}


def _id_columns(table: Table, integer_ids: bool, numbers: NumberTypes) -> dict[str, str]:
    columns, fits = {}, ["true"]
    for name in _IDS:
        position = table.columns.get(name)
        given = cell(position)
        columns[name] = (
            f"try_cast({given} as bigint)" if integer_ids else f"_core.clean_id({given})"
        )
        if integer_ids and position not in numbers:
            # The cast alone would take 007 for 7, and 3.5 for 4.
            fits.append(f"{columns[name]}::varchar is not distinct from {given}")
    return columns | {"ids_fit": " and ".join(fits)}


def _refuse_doubtful_counts(table: Table) -> None:
    position = table.columns.get("rating")
    cells = [] if position is None else [row[position] for row in table.grid.sample]
    dotted = [cell for cell in cells if "." in cell]
    grouped = all(re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", cell) for cell in dotted)
    if dotted and grouped and any(cell.isdecimal() for cell in cells):
        raise RecdbError(
            f"{table.name}: cannot tell whether the point in the count {dotted[0]} marks decimals"
            " or thousands. Save the counts without thousands separators."
        )


def _reread_numbered_days(draft: Session, start: int) -> None:
    earliest, latest = draft.row("ingest/time_range", start=start).values()
    if earliest is None:
        return
    if _COMPACT_DATES[0] <= earliest and latest <= _COMPACT_DATES[1]:
        draft.run("ingest/reread_numbered_days", start=start, serial=False)
    elif _SPREADSHEET_DAYS[0] <= earliest and latest <= _SPREADSHEET_DAYS[1]:
        draft.run("ingest/reread_numbered_days", start=start, serial=True)


def _settle_dates(draft: Session, table: Table, start: int, date_order: str | None) -> None:
    if not draft.value("ingest/split_times", start=start):
        return
    seen = draft.row("ingest/date_evidence")
    advice = "Say which is meant with --date-order dmy or --date-order mdy."
    if date_order is not None:
        day_first = date_order == "dmy"
    elif seen["day_first"] and seen["month_first"]:
        raise RecdbError(
            f"{table.name} has the day first in {seen['day_first']} and the month first in"
            f" {seen['month_first']}. {advice}"
        )
    elif seen["day_first"] or seen["month_first"]:
        day_first = bool(seen["day_first"])
    elif seen["either"] and not seen["dotted"]:
        raise RecdbError(
            f"{table.name}: no date shows whether {seen['either']} has the day or the month first."
            f" {advice}"
        )
    else:
        day_first = True
    draft.run("ingest/settle_dates", day_first=day_first)
