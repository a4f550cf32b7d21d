"""Take a title wherever an item is wanted. An id comes first, and digits alone are always an id."""

import json
from collections.abc import Sequence
from enum import IntEnum

from recdb.errors import RecdbError
from recdb.store.session import Session

_MATCHES_SHOWN = 8


class Closeness(IntEnum):
    """The scores of `find_items`."""

    WORD_STARTS = 1
    WORDS = 2
    NAME = 3


def item_ids(session: Session, texts: Sequence[str], least: Closeness) -> list[str]:
    """Each text as an id. One that is no title either stays as it is."""
    wordy = [text for text in texts if not text.removeprefix("-").isdigit()]
    if not wordy:
        return list(texts)
    titles = session.rows("ask/not_ids", texts=json.dumps(wordy)).column("text")
    found = {title: _only_match(session, title, least) for title in titles}
    return [found.get(text) or text for text in texts]


def item_id(session: Session, text: str) -> str:
    """For an item that must be known, so that any title that fits will do."""
    return item_ids(session, [text], Closeness.WORD_STARTS)[0]


def maybe_new_item_ids(session: Session, texts: Sequence[str]) -> list[str]:
    """For items that need not be known. Among text ids, a loose match could be a new id."""
    return item_ids(session, texts, Closeness.WORDS if _integer_ids(session) else Closeness.NAME)


def rated_item_ids(session: Session, texts: Sequence[str]) -> list[str]:
    """Like `maybe_new_item_ids`, but a misspelt title must not become an item."""
    ids = maybe_new_item_ids(session, texts)
    for text in ids:
        if text and _integer_ids(session) and not text.removeprefix("-").isdigit():
            raise RecdbError(f"No item has the id or title {text!r}. Try find-items.")
    return ids


def _integer_ids(session: Session) -> bool:
    return bool(session.fact("store/id_types")["item_id"] == "BIGINT")


def _only_match(session: Session, title: str, least: Closeness) -> str | None:
    found = session.rows("ask/find_items", text=title, n=_MATCHES_SHOWN + 1).dicts()
    best = [row for row in found if row["score"] == found[0]["score"] >= least]
    if len(best) > 1:
        shown = [f"  {row['item_id']}  {row['title']}" for row in best[:_MATCHES_SHOWN]]
        more = ["  …"] if len(best) > _MATCHES_SHOWN else []
        raise RecdbError("\n".join([f"{title!r} fits several items. Give an id:", *shown, *more]))
    return str(best[0]["item_id"]) if best else None
