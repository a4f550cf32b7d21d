"""Whether a file holds ratings, items, users, tags or links."""

import re
from pathlib import PurePosixPath
from typing import Literal

from recdb.errors import RecdbError
from recdb.formats import films
from recdb.formats.grid import Grid
from recdb.formats.spellings import is_number, snake_case

Role = Literal["ratings", "items", "users", "tags", "links"]

_NAMES: dict[Role, str] = {
    "ratings": r"ratings?|reviews|^u\w?_(data|base|test)|user_artists",
    "tags": r"tags",
    "links": r"links",
    "items": r"movies?|items?|films|titles|products|books|artists|catalog(ue)?",
    "users": r"users?|customers",
}


class UnknownRoleError(RecdbError):
    """Nothing says what the file holds. In a folder, such a file is passed over."""


def role_by_name(name: str) -> Role | None:
    words = snake_case(PurePosixPath(name).name)
    for role, pattern in _NAMES.items():
        if re.search(rf"(?<![a-z])({pattern})(?![a-z])", words):
            return role
    return None


def role_by_columns(found: set[str], hint: Role | None) -> Role | None:
    """`found` has recdb's names for the columns that were recognised."""
    has_item = bool(found & {"item_id", "tmdb_id", "imdb_id"})
    if "user_id" in found and (has_item or {"title", "rating"} <= found):
        return "tags" if "tag" in found and "rating" not in found else "ratings"
    if hint == "ratings" or ("rating" in found and hint not in ("items", "users")):
        # With a column missing, so that the message names it.
        return "ratings"
    if has_item and "tag" in found and "title" not in found:
        return "tags"
    if "id" in found and hint == "users":
        return "users"
    if has_item or ("id" in found and ("title" in found or hint == "items")):
        return "items" if hint == "items" or found - {"item_id", "time", "count"} else None
    return "users" if "user_id" in found and hint == "users" else None


def role_by_cells(grid: Grid) -> Role:
    """For a file with no header and a name that says nothing."""
    last = [row[min(2, grid.width - 1)] for row in grid.sample]
    if 2 * sum(map(is_number, last)) > len(last) and not any(any(r[4:]) for r in grid.sample):
        titled = all(re.search(r"\w \w|\(\d{4}\)", row[1]) for row in grid.sample)
        if not titled:
            return "ratings"
    if 2 * sum(bool(re.search(r"\(\d{4}\)$", row[1])) for row in grid.sample) > len(last):
        return "items"
    raise UnknownRoleError(
        f"{grid.name} has no header, and its name does not say what it holds. Load it with"
        " --ratings, --items, --users, --tags or --links."
    )


def usual_header(grid: Grid, role: Role, implicit: bool) -> list[str] | None:
    """The columns of a file that has no header, in MovieLens' order."""
    columns = list(zip(*grid.sample, strict=False))
    usual: tuple[str, ...] = ()
    if role == "ratings":
        usual = ("user_id", "item_id", "rating", "timestamp")
        if implicit and grid.width == 3 and columns and all(len(cell) > 7 for cell in columns[2]):
            usual = ("user_id", "item_id", "timestamp")
    elif role == "tags":
        usual = ("user_id", "item_id", "tag", "timestamp")
    elif role == "links":
        usual = ("item_id", "imdb_id", "tmdb_id")
    elif role == "items":
        usual = ("item_id", "title", "genres")
        if grid.width >= len(films.U_ITEM + films.MOVIELENS_100K_GENRES):
            usual = films.U_ITEM + films.MOVIELENS_100K_GENRES
        elif years := [n for n in (1, 2) if columns[n:] and all(map(_is_year, columns[n]))]:
            usual = ("item_id", "year", "title") if years == [1] else ("item_id", "title", "year")
    elif columns and grid.width >= 5:
        usual = films.USERS_DAT if set(columns[1]) <= {"F", "M"} else films.U_USER
    unnamed = range(len(usual), grid.width)
    if any(row[position] for row in grid.sample for position in unnamed):
        return None
    return [*usual[: grid.width], *("" for _ in unnamed)]


def _is_year(cell: str) -> bool:
    return re.fullmatch(r"(1[89]|20)\d\d|NULL|", cell) is not None
