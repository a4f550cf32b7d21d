"""Take a title wherever an item is wanted. An id comes first, and digits alone are always an id."""

import json
import logging
from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from recdb.errors import RecdbError
from recdb.store.session import Session
from recdb.wording import printable

_log = logging.getLogger("recdb")
_MATCHES_SHOWN = 8


class Closeness(IntEnum):
    """The scores of `find_items`."""

    WORD_STARTS = 1
    WORDS = 2
    NAME = 3


def item_id(session: Session, text: str) -> str:
    """For an item that must be known, so that any title that fits will do."""
    return _item_ids(session, [text], Closeness.WORD_STARTS)[0]


def maybe_new_item_id(session: Session, text: str) -> str:
    """For an item that need not be known. Among text ids, a loose match could be a new id."""
    least = Closeness.WORDS if _integer_ids(session) else Closeness.NAME
    return _item_ids(session, [text], least)[0]


def listed_item_ids(session: Session, texts: Sequence[str]) -> list[str]:
    """A list may hold unknown ids, so a title that names nothing is worth only a warning."""
    ids = _item_ids(session, texts, Closeness.NAME)
    if complaint := _complaint(session, ids):
        _log.warning("%s", complaint)
    return ids


def rated_item_ids(session: Session, texts: Sequence[str]) -> list[str]:
    """A rating must not land on an item of a similar name, nor make one of a misspelt title."""
    ids = _item_ids(session, texts, Closeness.NAME)
    if complaint := _complaint(session, ids):
        raise RecdbError(complaint)
    return ids


def _item_ids(session: Session, texts: Sequence[str], least: Closeness) -> list[str]:
    """Each text as an id. One that is no title either stays as it is."""
    wordy = list(filter(_is_wordy, texts))
    strangers = session.rows("ask/not_ids", texts=json.dumps(wordy)).values if wordy else []
    found = {
        title: _only_match(session, title, least)
        for title, has_known_words in strangers
        if has_known_words or least == Closeness.WORD_STARTS
    }
    return [found.get(text) or text for text in texts]


def _is_wordy(text: str) -> bool:
    return bool(text) and not text.removeprefix("-").isdigit()


def _integer_ids(session: Session) -> bool:
    return bool(session.fact("store/id_types")["item_id"] == "BIGINT")


def _complaint(session: Session, ids: Sequence[str]) -> str | None:
    """About the first of them that cannot be an id here."""
    text = next(filter(_is_wordy, ids), None)
    if text is None or not _integer_ids(session):
        return None
    near = _search(session, text)
    return f"No item has the id or title {text!r}." + (f" Nearest:{_listed(near)}" if near else "")


def _only_match(session: Session, title: str, least: Closeness) -> str | None:
    found = _search(session, title)
    best = [row for row in found if row["score"] == found[0]["score"] >= least]
    if len(best) > 1:
        raise RecdbError(f"{title!r} fits several items. Give an id:{_listed(best)}")
    if best and best[0]["score"] < Closeness.NAME:
        _log.warning("Taking %r for %r.", title, best[0]["title"])
    return str(best[0]["item_id"]) if best else None


def _search(session: Session, title: str) -> list[dict[str, Any]]:
    return session.rows("ask/find_items", text=title, n=_MATCHES_SHOWN + 1).dicts()


def _listed(items: list[dict[str, Any]]) -> str:
    lines = [printable(f"{row['item_id']}  {row['title']}") for row in items[:_MATCHES_SHOWN]]
    return "".join(f"\n  {line}" for line in lines + ["…"] * (len(items) > _MATCHES_SHOWN))
