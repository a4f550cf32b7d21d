"""Stage what item, link and user files say, and check that it belongs with what is stored."""

from functools import partial

from recdb.errors import RecdbError
from recdb.formats import films
from recdb.formats.spellings import plain
from recdb.formats.table import Table
from recdb.jobs.load.rejecting import rejected_rows
from recdb.jobs.load.staging import cell, read_given
from recdb.jobs.load.summary import RejectedRow
from recdb.store.session import Session, literal

# Below this, new titles are corrections, unless they are most of a small catalogue.
_MANY_RETITLED = 10


def stage_facts(
    draft: Session, table: Table, number: int, strict: bool
) -> tuple[list[RejectedRow], int]:
    """Add the table to `incoming_facts`. Gives its rejected rows and its count of repeated ids."""
    subject = _subject(table)
    id_column = "user_id" if subject == "user" else "item_id"
    positions = {**table.columns, **table.further}
    fields = {name: cell(position) for name, position in positions.items() if name != id_column}
    if table.genre_flags:
        marked = (
            f"if(lower(trim({cell(position)})) in ('1', '1.0', 'true'), {literal(genre)}, null)"
            for position, genre in table.genre_flags.items()
        )
        fields["genres"] = f"concat_ws('|', {', '.join(marked)})"
    # A file of bare ids still makes its items or users.
    fields = fields or {"": cell(None)}

    stage = partial(
        draft.value, "ingest/stage_cells", subject=subject, heading=table.heading(id_column)
    )
    count = read_given(draft, table.grid, _given(table, id_column, fields), stage)
    rejected = rejected_rows(draft, table, range(count), strict)
    repeats = draft.value("ingest/split_cells", fields=list(fields))
    _add_fields(draft, subject, number)
    return rejected, repeats


def stage_rated_titles(draft: Session, table: Table, number: int) -> None:
    """Ratings are often kept already joined to their titles."""
    fields: dict[str, str] = {
        name: cell(table.columns[name])
        for name in ("title", "genres")
        if name in table.columns and plain(table.heading(name)) != "name"
    }
    if fields:
        stage = partial(draft.run, "ingest/stage_rated_titles", fields=list(fields))
        read_given(draft, table.grid, _given(table, "item_id", fields), stage)
        _add_fields(draft, _subject(table), number)


def refuse_unrelated(draft: Session, keeps_items: bool) -> None:
    for seen in draft.rows("ingest/retitled_items", keeps_items=keeps_items).dicts():
        retitled = seen["retitled"]
        many = retitled >= _MANY_RETITLED or (retitled >= 2 and 2 * retitled > seen["titled"])
        if many and 2 * retitled > seen["compared"]:
            item_id, old, new = seen["example"]
            raise RecdbError(
                f"These look like different data sets: {retitled:,} of {seen['compared']:,}"
                f" item ids would get another title (item {item_id} is {old!r}, and would become"
                f" {new!r}). Nothing was loaded. Start afresh with --replace, or use another --db."
            )


def _subject(table: Table) -> str:
    return "user" if table.role == "users" else "tmdb" if table.by_tmdb_id else "item"


def _given(table: Table, id_column: str, fields: dict[str, str]) -> dict[str, str]:
    return {"id": cell(table.columns[id_column]), "cells": f"[{', '.join(fields.values())}]"}


def _add_fields(draft: Session, subject: str, number: int) -> None:
    import pyarrow as pa

    cells = draft.arrow("ingest/nested_cells")
    parts = [
        films.nested_values(row["field"], row["cell"])
        for batch in cells.to_batches(1000)
        for row in batch.to_pylist()
    ]
    nested = cells.append_column("parts", pa.array(parts, pa.list_(pa.string())))
    with draft.holding(nested=nested):
        draft.run(
            "ingest/stage_facts",
            file_number=number,
            subject=subject,
            list_fields=list(films.LIST_FIELDS),
        )
