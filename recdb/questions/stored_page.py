"""Spare the commonest question its scoring: a refresh has stored the answer already."""

from typing import Any

from recdb.questions.arguments import NO_FILTERS
from recdb.questions.subject import Subject
from recdb.store.session import Rows


def stored_page(
    subject: Subject, n: int, model: str | None, filters: dict[str, Any]
) -> Rows | None:
    """What `recommend` would give, if the user's stored list still says just that."""
    skip = filters["skip"]
    unfiltered = filters | {"skip": 0} == NO_FILTERS
    counts = type(n) is type(skip) is int and n > 0 and skip >= 0
    if subject.changes or not (unfiltered and counts):
        return None
    lists = subject.snapshot.fact("lists/standing")
    if lists["model_name"] is None or model not in (None, lists["model_name"]):
        return None
    page = subject.snapshot.rows("lists/stored_page", user=subject.user_id, n=n, skip=skip, **lists)
    return page if len(page.values) == n else None
