"""Turn what callers hand in, NumPy values included, into what the macros take."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, SupportsInt, TypedDict

from recdb.errors import RecdbError, unknown
from recdb.questions.titles import Closeness, item_ids
from recdb.store.session import Session

Id = int | str | SupportsInt
History = Mapping[Any, float] | Iterable[Id]
"""Ratings by item, or just the items that were liked."""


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


def plain(value: Any) -> Any:
    """DuckDB cannot bind NumPy's types, and values taken from a DataFrame are just that."""
    return value.tolist() if hasattr(value, "tolist") else value


def id_text(value: object) -> str:
    """42, 42.0 and '42' are all '42'."""
    value = plain(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if value is None or isinstance(value, list | tuple | set | dict):
        raise RecdbError(f"An id is one number or text, not {value!r}.")
    return str(value).strip()


def id_texts(values: object) -> list[str]:
    values = plain(values)
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [id_text(values)]
    return [id_text(value) for value in values if value is not None]


def filter_parameters(
    session: Session, filters: Mapping[str, Any], kind: Any = UserFilters
) -> dict[str, Any]:
    for name in filters.keys() - kind.__annotations__.keys():
        raise unknown("filter", name, kind.__annotations__)
    parameters = dict.fromkeys(Filters.__annotations__) | {"skip": 0, "include_seen": False}
    parameters |= {name: plain(value) for name, value in filters.items() if value is not None}
    if not isinstance(parameters["genre"], str | None):
        raise RecdbError(f"genre takes one name, not {parameters['genre']!r}.")
    for name in ("among", "excluding"):
        if parameters[name] is not None:
            # As JSON, because DuckDB binds a long Python list slowly.
            ids = item_ids(session, id_texts(parameters[name]), Closeness.NAME)
            parameters[name] = json.dumps(ids)
    return parameters
