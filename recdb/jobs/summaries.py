"""Counts, means and co-rating counts, computed in SQL."""

from recdb.sql_files import sql_text
from recdb.store.session import Session


def summaries_are_stale(session: Session) -> bool:
    return bool(session.row("summaries/staleness")["stats"])


def co_ratings_are_stale(session: Session) -> bool:
    return bool(session.row("summaries/staleness")["co_ratings"])


def summarize(draft: Session) -> None:
    _refill(draft, "item_stats")
    _refill(draft, "user_stats")
    draft.run("summaries/mark_stats")


def count_co_ratings(draft: Session) -> None:
    threshold = draft.value("summaries/co_rating_threshold")
    _refill(draft, "co_ratings", threshold=threshold)
    draft.run("summaries/mark_co_ratings", threshold=threshold)


def _refill(draft: Session, table: str, **parameters: object) -> None:
    """The files are bare queries, so that Spark can run them too."""
    query = sql_text(f"summaries/{table}")
    draft.execute(f"truncate _core.{table}", step=table)
    draft.execute(f"insert into _core.{table}\n{query}", parameters, step=table)
