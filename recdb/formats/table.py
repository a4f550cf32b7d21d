"""A grid with the meaning of its columns."""

import hashlib
import re
from dataclasses import dataclass, field

from recdb.errors import RecdbError
from recdb.formats import films
from recdb.formats.grid import Grid
from recdb.formats.limits import MAX_COLUMNS
from recdb.formats.options import ReadOptions
from recdb.formats.roles import (
    Role,
    UnknownRoleError,
    role_by_cells,
    role_by_columns,
    role_by_name,
    usual_header,
)
from recdb.formats.spellings import plain, positions_of, snake_case

_ITEM_COLUMNS = ("item_id", "title", "year", "genres", "imdb_id", "tmdb_id")
_COLUMNS: dict[Role, tuple[str, ...]] = {
    "ratings": ("user_id", "item_id", "rating", "time", "title", "genres"),
    "tags": ("user_id", "item_id", "tag", "time"),
    "items": _ITEM_COLUMNS,
    "links": _ITEM_COLUMNS,
    "users": ("user_id",),
}
_RECOGNISED = ("user_id", *_ITEM_COLUMNS, "rating", "count", "time", "tag", "id")
_ALIASES = {"timestamp": "time", "rated_at": "time", "tagged_at": "time", "count": "rating"}
_PANDAS_INDEX = re.compile(r"|index|unnamed\d+|indexlevel\d+|level0")


@dataclass(frozen=True)
class Table:
    grid: Grid
    role: Role
    header: list[str]
    columns: dict[str, int]
    """From recdb's name for a column to its position."""
    further: dict[str, int] = field(default_factory=dict)
    """The same for an item or user file's other columns."""
    genre_flags: dict[int, str] = field(default_factory=dict)
    by_tmdb_id: bool = False
    """Whether the `item_id` column holds TMDB's ids."""

    @property
    def name(self) -> str:
        return self.grid.name

    @property
    def digest(self) -> str:
        """Equal for the same contents, read in the same way."""
        reading = self.grid.digest, self.grid.header, sorted(self.columns.items()), self.by_tmdb_id
        return hashlib.sha256(ascii(reading).encode()).hexdigest()

    def heading(self, column: str) -> str:
        return self.header[self.columns[column]] if column in self.columns else ""


def named_columns(grid: Grid, options: ReadOptions) -> dict[str, int]:
    """Those of `--columns` that this grid has."""
    found = {}
    for column, heading in options.columns.items():
        column = _ALIASES.get(column, column)
        if column not in _RECOGNISED:
            choices = ", ".join(("user_id", *_ITEM_COLUMNS, "rating", "rated_at", "tag"))
            raise RecdbError(f"--columns has {column!r}, which is not one of: {choices}.")
        if grid.header is None:
            if heading.isdecimal() and 1 <= int(heading) <= grid.width:
                found[column] = int(heading) - 1
        elif heading in grid.header:
            found[column] = grid.header.index(heading)
        elif plain(heading) in (headings := [plain(name) for name in grid.header]):
            found[column] = headings.index(plain(heading))
    return found


def understand(grid: Grid, role: Role | None, options: ReadOptions) -> Table:
    if grid.width > MAX_COLUMNS:
        raise RecdbError(f"{grid.name} has more than the limit of {MAX_COLUMNS:,} columns.")
    named = named_columns(grid, options)
    header = grid.header
    if header is None:
        role = role or role_by_name(grid.name) or _role_without_header(grid, named, options)
        if role != "ratings" and named.keys() & {"rating"}:
            named = {}
        header = [""] * grid.width if named else _assumed_header(grid, role, options)

    free = ["" if n in named.values() else heading for n, heading in enumerate(header)]
    candidates = {column: found for column in _RECOGNISED if (found := positions_of(column, free))}
    candidates |= {column: [position] for column, position in named.items()}
    tmdb_id = None if "item_id" in named else films.tmdb_id_position(header)
    if tmdb_id is not None and role in (None, "items") and "user_id" not in candidates:
        role = "items"
        candidates = {c: p for c, p in candidates.items() if c not in ("item_id", "id")}
        candidates["tmdb_id"] = [tmdb_id]

    role = role or role_by_columns(set(candidates), role_by_name(grid.name))
    if role is None:
        raise UnknownRoleError(
            f"Cannot tell what {grid.name} holds from its columns ({_listed(header)}). Name them"
            " with --columns user_id=…,item_id=…,rating=…, or load it with --items or --users."
        )
    by_tmdb_id = _find_stand_ins(grid, header, role, candidates, options)
    columns = {
        column: _only(grid, header, column, candidates[column])
        for column in _COLUMNS[role]
        if column in candidates
    }
    _require_columns(grid, header, role, columns, options)
    if role in ("ratings", "tags"):
        _note_unused(grid, header, columns)
        return Table(grid, role, header, columns, by_tmdb_id=by_tmdb_id)
    flags = {} if role == "users" or "genres" in columns else films.genre_flags(header)
    further = _further_columns(header, columns, set(flags))
    return Table(grid, role, header, columns, further, flags, by_tmdb_id)


def _role_without_header(grid: Grid, named: dict[str, int], options: ReadOptions) -> Role:
    if role := role_by_columns(set(named), None):
        return role
    return "ratings" if options.implicit and grid.width == 2 else role_by_cells(grid)


def _assumed_header(grid: Grid, role: Role, options: ReadOptions) -> list[str]:
    header = usual_header(grid, role, options.implicit)
    if header is None:
        raise RecdbError(
            f"{grid.name} has {grid.width} columns and no header. Add one, or give the columns'"
            " positions, as in --columns user_id=1,item_id=2,rating=3."
        )
    if not re.search(r"(^|/)(u\.\w+|\w+\.dat)$", grid.name):
        grid.notes.append(f"{grid.name} has no header, and was read as {_listed(header)}.")
    return header


def _find_stand_ins(
    grid: Grid, header: list[str], role: Role, found: dict[str, list[int]], options: ReadOptions
) -> bool:
    """Let other columns serve for missing ones. Whether TMDB's ids are serving as item ids."""
    if role == "ratings" and "count" in found and "rating" not in found:
        if not options.implicit:
            raise RecdbError(
                f"{grid.name} has counts ({header[found['count'][0]]}) and no ratings. Load it with"
                " --implicit, or name the rating column with --columns rating=…."
            )
        found["rating"] = found["count"]
    if role == "users":
        if "id" in found:
            found.setdefault("user_id", found["id"])
        return False
    is_catalogue = role in ("items", "links")
    if is_catalogue and "id" in found and "item_id" in found:
        # Beside `id`, a column such as `movie` is the title and `isbn` is a detail.
        heading = plain(header[found["item_id"][0]])
        if not heading.endswith("id") and "item_id" not in named_columns(grid, options):
            positions = found.pop("item_id")
            if heading not in ("isbn", "asin", "sku"):
                found.setdefault("title", positions)
    if "item_id" in found:
        return False
    for column in ("id" if is_catalogue else "", "tmdb_id", "imdb_id", "title"):
        if column in found:
            found["item_id"] = found.pop(column) if column == "tmdb_id" else found[column]
            return column == "tmdb_id"
    return False


def _only(grid: Grid, header: list[str], column: str, positions: list[int]) -> int:
    if len(positions) > 1:
        rivals = " and ".join(repr(header[position]) for position in positions)
        name = "rated_at" if column == "time" else column
        raise RecdbError(
            f"{grid.name}: {rivals} could each be the {name} column."
            f" Choose with --columns {name}=…."
        )
    return positions[0]


def _require_columns(
    grid: Grid, header: list[str], role: Role, columns: dict[str, int], options: ReadOptions
) -> None:
    required = {
        "ratings": ["user_id", "item_id"] + ([] if options.implicit else ["rating"]),
        "tags": ["item_id", "tag"],
        "users": ["user_id"],
    }.get(role, ["item_id"])
    if missing := [column for column in required if column not in columns]:
        advice = f"Name it with --columns {','.join(f'{column}=…' for column in missing)}."
        if missing == ["rating"]:
            advice += " Plays, purchases and plain pairs load with --implicit."
        elif missing == ["user_id"] and "title" in columns:
            advice += " A list of items loads with --items; for one person's ratings, see"
            advice += " `recdb recommend-for --from`."
        raise RecdbError(
            f"{grid.name} has no {' or '.join(missing)} column among: {_listed(header)}. {advice}"
        )


def _note_unused(grid: Grid, header: list[str], columns: dict[str, int]) -> None:
    unused = [h for n, h in enumerate(header) if n not in columns.values()]
    if unused := [heading for heading in unused if not _PANDAS_INDEX.fullmatch(plain(heading))]:
        grid.notes.append(f"{grid.name}: did not use the columns {_listed(unused)}.")


def _further_columns(header: list[str], columns: dict[str, int], flags: set[int]) -> dict[str, int]:
    further: dict[str, int] = {}
    reserved = {"item_key", "user_key", "rowid", *(_ITEM_COLUMNS if "item_id" in columns else ())}
    for position, heading in enumerate(header):
        if position in {*columns.values(), *flags} or _PANDAS_INDEX.fullmatch(plain(heading)):
            continue
        name = snake_case(heading)
        while name in further or name in reserved or name in columns:
            name += "_2"
        further[name] = position
    # Of a whole crew, only the director is kept.
    if "crew" in further and films.tmdb_id_position(header) is not None:
        further.setdefault("director", further.pop("crew"))
    return further


def _listed(header: list[str]) -> str:
    names = [heading[:40] for heading in header if heading]
    return ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
