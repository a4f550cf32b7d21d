"""Set a table's bad rows aside, or refuse the table."""

from recdb.errors import RecdbError
from recdb.formats.table import Table
from recdb.jobs.load.summary import RejectedRow
from recdb.store.session import Session

_ALWAYS_TOLERATED = 10
_TOLERATED_SHARE = 0.1


def rejected_rows(draft: Session, table: Table, rows: range, strict: bool) -> list[RejectedRow]:
    """The table's misfits, and those of its `rows` that are in `bad_rows`."""
    counts = draft.row("ingest/count_bad_rows", start=rows.start, stop=rows.stop)
    good = len(rows) - counts["bad"]
    bad = counts["bad"] - counts["excused"] + len(table.grid.misfits)
    if bad > good or bad > max(_ALWAYS_TOLERATED, _TOLERATED_SHARE * (good + bad)):
        examples = _located(draft, table, rows, most=3)[:3]
        raise RecdbError(
            f"{bad:,} of the {good + bad:,} rows of {table.name} are bad, so it was probably"
            " misread. Nothing was loaded.\n"
            # Without the rows' text: errors are logged, and a log must not name users.
            + "".join(f"  line {row.line}: {row.reason}\n" for row in examples)
            + "Correct the file, or say how to read it with --columns, --scale, --implicit,"
            " --separator or --date-order."
        )
    rejected = _located(draft, table, rows, most=None)
    if strict and rejected:
        first = rejected[0]
        raise RecdbError(
            f"{first.file}, line {first.line}: {first.reason}. Nothing was loaded.\n"
            "Correct the row, or load without --strict to set it aside in rejected_rows."
        )
    return rejected


def _located(draft: Session, table: Table, rows: range, most: int | None) -> list[RejectedRow]:
    found = draft.rows(
        "ingest/bad_rows", start=rows.start, stop=rows.stop, most=most, worst_first=bool(most)
    )
    problems = {position: (reason, user_id) for position, user_id, reason in found.values}
    name, digest, rejected = table.name, table.digest, []
    for position, row in table.grid.locate(problems) if problems else ():
        reason, user_id = problems[position]
        # Stray quotes can shift the count of rows. With no owner, `forget` goes by the text.
        owner = user_id if (user_id or "") in row.text else None
        if not row.blank:
            rejected.append(RejectedRow(name, row.line, row.text, reason, owner, digest))
    nobody = "" if table.role in ("items", "links") else None
    rejected += [
        RejectedRow(name, row.line, row.text, str(row.problem), nobody, digest)
        for row in table.grid.misfits[:most]
    ]
    return sorted(rejected, key=lambda row: row.line)
