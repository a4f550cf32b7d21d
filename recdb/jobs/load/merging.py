"""The one merge of ratings, for loads and for single ratings alike."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from recdb.jobs.load.staging import workspace
from recdb.jobs.load.state import State
from recdb.store.publishing import Draft
from recdb.store.session import Session

Change = tuple[str, str, float | None, datetime]
"""A user id, an item id, a rating or None to remove it, and the time in UTC."""


def apply_changes(draft: Draft, changes: Sequence[Change]) -> None:
    """Apply single ratings and removals in order. They win over whatever is stored."""
    if not changes:
        return
    import pyarrow as pa

    types = [pa.string(), pa.string(), pa.float64(), pa.timestamp("us")]
    columns = map(pa.array, zip(*changes, strict=True), types)
    table = pa.table(list(columns), names=["user_id", "item_id", "rating", "changed_at"])
    with workspace(draft), draft.holding(changes=table):
        draft.run("ingest/stage_changes")
        draft.run("ingest/list_rating_ids")
        add_ids(draft, notes=[])
        collapse_repeats(draft, add_up=False, in_order=True)
        draft.run("ingest/list_rating_ids")
        merge_ratings(draft, always_win=True)


def collapse_repeats(draft: Session, add_up: bool, in_order: bool = False) -> int:
    """Leave one row per pair in `incoming_ratings`. Gives the number of rows that went."""
    import pyarrow as pa

    # Repeats are rare, and sorting hashes finds them in a fraction of the time of a GROUP BY.
    hashes = draft.arrays("ingest/pair_hashes")["hash"]
    hashes.sort()
    repeated = hashes[1:][hashes[1:] == hashes[:-1]]
    if not len(repeated):
        return 0
    with draft.holding(repeated=pa.table({"hash": repeated})):
        return int(draft.value("ingest/collapse_repeats", add_up=add_up, in_order=in_order))


def add_ids(draft: Session, notes: list[str]) -> tuple[int, int]:
    """Create the users and items of `arriving_ids` that are new, and count them."""
    for subject, example, among_integers in draft.rows("ingest/text_id_kinds").values:
        draft.run(f"ingest/widen_{subject}_ids")
        if among_integers:
            notes.append(
                f"{subject.title()} ids are stored as text, since one is {example[:40]!r}."
            )
    users, items = draft.row("ingest/add_ids").values()
    return users, items


def merge_ratings(draft: Session, always_win: bool) -> Counter[str]:
    """Store `incoming_ratings`. Counts the added, updated, removed, unchanged and outdated."""
    stored = State.of(draft)
    draft.run("ingest/key_ratings")
    if always_win or stored.has_ratings or stored.has_removals:
        outcomes = Counter(dict(draft.rows("ingest/match_ratings", always_win=always_win).values))
        long_tail = draft.value("ingest/change_ratings")
    else:
        outcomes, long_tail = Counter(added=draft.value("ingest/add_first_ratings")), False
    if outcomes["added"] or outcomes["updated"] or outcomes["removed"]:
        draft.run("ingest/note_rating_changes")
    draft.run("ingest/drop_merged")
    if long_tail:
        draft.run("ingest/sort_ratings")
    return outcomes
