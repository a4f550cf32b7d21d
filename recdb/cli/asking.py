"""The commands that ask a question."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from recdb.cli.app import command
from recdb.cli.options import (
    Count,
    Item,
    ModelName,
    User,
    item_filters,
    machine,
    split_list,
    user_filters,
)
from recdb.cli.output import note
from recdb.database import Database
from recdb.errors import RecdbError
from recdb.questions.reasons import short_reason
from recdb.store.session import Rows

_PANEL = "Ask"


@command(_PANEL, user_filters)
def recommend(
    db: Database,
    user: User,
    n: Count = 10,
    model: ModelName = None,
    explain: Annotated[bool, Option("--explain", help="Say why, for each row.")] = False,
    **filters: Any,
) -> Rows:
    """The best unseen items for a user."""
    rows = _noted(db, db.rows.recommend(user, n, model, **filters), user)
    if not explain:
        return rows
    items = rows.column("item_id")
    reasons = [short_reason(db.rows.explain_score(user, item, model)) for item in items]
    explained = [(*row, reason) for row, reason in zip(rows.values, reasons, strict=True)]
    return Rows((*rows.columns, "reason"), explained)


@command(_PANEL, user_filters)
def recommend_for(
    db: Database,
    ratings: Annotated[
        list[str] | None,
        Argument(metavar="[ITEM=RATING]...", help="Such as 1=5. An item alone counts as liked."),
    ] = None,
    export: Annotated[
        Path | None,
        Option("--from", metavar="FILE", help="An IMDb, Letterboxd or MovieLens export."),
    ] = None,
    n: Count = 10,
    model: ModelName = None,
    **filters: Any,
) -> Rows:
    """The best items for a visitor, from a few ratings or a personal export."""
    if not ratings and export is None:
        raise RecdbError("Give some ratings, such as 1=5 'Star Wars=4', or a file with --from.")
    history: dict[Any, Any] = {}
    if export is not None:
        match = db.match_export(export)
        note(str(match))
        history |= match.history
    for text in ratings or ():
        for entry in split_list([text]) or () if text.count("=") > 1 else [text]:
            item, equals, rating = entry.rpartition("=")
            history |= {item: rating} if equals else {entry: None}
    return db.rows.recommend_for(history, n, model, **filters)


@command(_PANEL, user_filters)
def recommend_diverse(
    db: Database,
    user: User,
    n: Count = 10,
    diversity: Annotated[float, Option(min=0, max=1, help="How much variety counts.")] = 0.3,
    model: ModelName = None,
    **filters: Any,
) -> Rows:
    """Like recommend, giving up some score for variety."""
    rows = db.rows.recommend_diverse(user, n, diversity, model, **filters)
    return _noted(db, rows, user)


@command(_PANEL)
def scores(db: Database, user: User, model: ModelName = None) -> Rows:
    """Every item that a user has not rated, best first."""
    return _noted(db, db.rows.scores(user, model), user)


@command(_PANEL, item_filters)
def similar_items(
    db: Database, item: Item, n: Count = 10, model: ModelName = None, **filters: Any
) -> Rows:
    """The items most like one item."""
    return db.rows.similar_items(item, n, model, **filters)


@command(_PANEL)
def similar_users(db: Database, user: User, n: Count = 10, model: ModelName = None) -> Rows:
    """The users most like one user."""
    return db.rows.similar_users(user, n, model)


@command(_PANEL)
def predict(db: Database, user: User, item: Item, model: ModelName = None) -> Rows:
    """The rating that a user would give an item."""
    return db.rows.predict(user, item, model)


@command(_PANEL)
def explain_score(db: Database, user: User, item: Item, model: ModelName = None) -> Rows:
    """The parts that add up to an item's score for a user."""
    return db.rows.explain_score(user, item, model)


@command(_PANEL, item_filters)
def top_items(
    db: Database,
    n: Count = 10,
    sort: Annotated[Literal["count", "mean"], Option(help="What to rank by.")] = "count",
    **filters: Any,
) -> Rows:
    """The most rated or the best rated items."""
    return db.rows.top_items(n, sort, **filters)


@command(_PANEL)
def co_rated(db: Database, item: Item, n: Count = 10) -> Rows:
    """The items that share the most raters with one item."""
    return db.rows.co_rated(item, n)


@command(_PANEL)
def find_items(
    db: Database, words: Annotated[list[str], Argument(metavar="TEXT")], n: Count = 10
) -> Rows:
    """Items by the words of their title."""
    return db.rows.find_items(" ".join(words), n)


@command(_PANEL)
def history(db: Database, user: User) -> Rows:
    """What a user has rated, best first."""
    rows = db.rows.history(user)
    if not rows.values:
        note(f"User {user} has no ratings here.")
    return rows


@command(_PANEL, user_filters, machine)
def export(
    db: Database,
    file: Annotated[Path, Argument(metavar="FILE", help="A .csv or .parquet file.")],
    n: Count = 10,
    model: ModelName = None,
    users: Annotated[list[str] | None, Option(metavar="USER,…", help="Only these users.")] = None,
    **filters: Any,
) -> str:
    """Write every user's top list to a file, with titles."""
    return f"Wrote {db.export(file, split_list(users), n, model, **filters):,} rows to {file}."


def _noted(db: Database, rows: Rows, user: str) -> Rows:
    if set(rows.column("source")) == {"popular"} and not db.rows.knows_user(user):
        note(f"User {user} is unknown, so these are the most popular items.")
    return rows
