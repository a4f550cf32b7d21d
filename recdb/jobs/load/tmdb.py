"""Keep TMDB's ids apart from everyone else's. Both are small integers, and a mix-up is silent."""

from recdb.errors import RecdbError
from recdb.formats.spellings import plain
from recdb.formats.table import Table
from recdb.jobs.load.state import State
from recdb.store.session import Session


def will_use_tmdb_ids(stored: State, tables: list[Table]) -> bool:
    """Whether item ids are TMDB's after this load. They are while nothing else has given any."""
    with_own_ids = [table for table in tables if table.role != "users" and not table.by_tmdb_id]
    with_tmdb_ids = [table for table in tables if table.by_tmdb_id]
    has_own_ids = stored.has_items and not stored.tmdb_ids

    if stored.tmdb_ids and (stored.has_ratings or stored.has_tags):
        # An export of this database's own ratings calls its ids item_id.
        for table in with_own_ids:
            heading = table.heading("item_id")
            if (
                plain(heading) != "itemid"
                or table.grid.header is None
                or "tmdb_id" in table.columns
            ):
                raise RecdbError(
                    f"This database has ratings under TMDB's ids, and {table.name} seems to use"
                    f" others. If they are TMDB's, say so with --columns tmdb_id={heading}."
                    " Otherwise start afresh with --replace."
                )
        return True
    if not with_own_ids and not has_own_ids:
        return stored.tmdb_ids or bool(with_tmdb_ids)
    for table in with_tmdb_ids:
        if table.role in ("ratings", "tags"):
            raise RecdbError(
                f"{table.name} names films by TMDB's ids, and the other data does not. Give it the"
                " same item ids, or start afresh with --replace."
            )
    return False


def coverage_note(draft: Session) -> list[str]:
    films, linked = draft.row("ingest/tmdb_coverage").values()
    if not films:
        return []
    if linked:
        return [f"{linked:,} of the {films:,} TMDB films are linked to an item."]
    return [
        f"The {films:,} TMDB films are kept, but joined to no item: TMDB's ids are not MovieLens'."
        " Load links.csv to join them. If your ratings do use TMDB's ids, load again with"
        " --replace and --columns tmdb_id=…."
    ]
