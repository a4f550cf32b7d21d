"""Turn what callers hand in, NumPy values included, into what the macros take."""

import json
import logging
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, SupportsInt, TypedDict
from uuid import UUID

from recdb.errors import RecdbError, unknown
from recdb.questions.titles import listed_item_ids
from recdb.store.session import Session
from recdb.wording import printable

Id = int | str | SupportsInt
History = Mapping[Any, float] | Iterable[Id] | Iterable[Mapping[str, Any]]
"""Ratings by item, rows of `item_id` and `rating`, or just the items that were liked."""

_ID_TYPES = (int, str, float, Decimal, UUID)
_GENRES_SHOWN = 50


class Filters(TypedDict, total=False):
    """Applied before the limit. `among` and `excluding` may hold unknown ids."""

    genre: str | None
    min_year: int | None
    max_year: int | None
    min_ratings: int | None
    among: Iterable[Id] | None
    excluding: Iterable[Id] | None
    skip: int


class UserFilters(Filters, total=False):
    include_seen: bool


NO_FILTERS = dict.fromkeys(Filters.__annotations__) | {"skip": 0, "include_seen": False}


def plain(value: Any) -> Any:
    """DuckDB cannot bind NumPy's types, and values taken from a DataFrame are just that."""
    return value.tolist() if hasattr(value, "tolist") else value


def id_text(value: object) -> str:
    """42, 42.0 and '42' are all '42'."""
    value = plain(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, _ID_TYPES) or value != value:
        raise RecdbError(f"An id is one number or text, not {value!r}.")
    return str(value).strip()


def id_texts(values: Any, column: str = "item_id") -> list[str]:
    """Of one id, several, or a DataFrame with that column. Missing values are passed over."""
    if hasattr(values, "columns"):
        if column not in values.columns:
            raise RecdbError(f"A DataFrame of ids needs the column {column}.")
        values = values[column]
    values = plain(values.dropna() if hasattr(values, "dropna") else values)
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return [id_text(values)]
    return [id_text(value) for value in values if value is not None]


def ratings_by_item(history: Any) -> dict[str, Any]:
    """None for an item that comes with no rating."""
    if hasattr(history, "columns") and {"item_id", "rating"} <= set(history.columns):
        history = history.set_index("item_id")["rating"]
    elif hasattr(history, "columns") or getattr(history, "name", None) == "item_id":
        history = id_texts(history)
    if hasattr(history, "items"):
        return {id_text(item): rating for item, rating in history.items()}
    if isinstance(history, list) and all(isinstance(entry, Mapping) for entry in history):
        return {id_text(entry.get("item_id")): entry.get("rating") for entry in history}
    return dict.fromkeys(id_texts(history))


def filter_parameters(
    session: Session, filters: Mapping[str, Any], kind: Any = UserFilters
) -> dict[str, Any]:
    for name in filters.keys() - kind.__annotations__.keys():
        raise unknown("filter", name, kind.__annotations__)
    parameters = NO_FILTERS | {
        name: plain(value) for name, value in filters.items() if value is not None
    }
    if parameters["genre"] is not None:
        _check_genre(session, parameters["genre"])
    for name in ("among", "excluding"):
        if parameters[name] is not None:
            # As JSON, because DuckDB binds a long Python list slowly.
            ids = listed_item_ids(session, id_texts(parameters[name]))
            parameters[name] = json.dumps(ids)
    return parameters


def _check_genre(session: Session, genre: object) -> None:
    if not isinstance(genre, str):
        raise RecdbError(f"genre takes one name, not {genre!r}.")
    genres = session.fact("ask/genres")["genres"]
    if genre.lower() not in map(str.lower, genres):
        known = printable(", ".join(genres[:_GENRES_SHOWN])) or "none"
        logging.getLogger("recdb").warning("No item has the genre %r. There are: %s.", genre, known)
