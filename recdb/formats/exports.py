"""The layouts in which rating sites hand people their own ratings."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from recdb.errors import RecdbError
from recdb.formats.grid import Grid
from recdb.formats.opening import open_grid
from recdb.formats.options import ReadOptions
from recdb.formats.sources import find_sources
from recdb.formats.spellings import plain, positions_of

# The headings that give each site away, and its scale.
_SITES = (
    ({"const", "yourrating"}, (1.0, 10.0)),
    ({"letterboxduri"}, (0.5, 5.0)),
    ({"date", "name", "year", "rating"}, (0.5, 5.0)),
    ({"movieid", "imdbid", "tmdbid"}, (0.5, 5.0)),
)


@dataclass(frozen=True)
class Export:
    grid: Grid
    columns: dict[str, int | None]
    scale: tuple[float, float] | None
    """None if the file is from no known site."""


def open_export(path: Path, scratch: Path) -> Export:
    sources = find_sources(path, scratch, notes=[])
    if len(sources) > 1:
        # Letterboxd's archive also has a diary, a watchlist and more.
        sources = [s for s in sources if PurePosixPath(s.name).name.lower() == "ratings.csv"]
        if not sources:
            raise RecdbError(f"{path.name} holds no ratings.csv. Name the file with your ratings.")
    grid = open_grid(sources[0], ReadOptions(), scratch)
    header = grid.header or []
    headings = [plain(heading) for heading in header]

    known = ("item_id", "imdb_id", "tmdb_id", "title", "year", "rating")
    columns = {name: next(iter(positions_of(name, header)), None) for name in known}
    for name, heading in (("original_title", "originaltitle"), ("kind", "titletype")):
        columns[name] = headings.index(heading) if heading in headings else None
    if columns["title"] is None and columns["item_id"] is not None:
        is_id = headings[columns["item_id"]].endswith("id")
        columns["title"] = None if is_id else columns["item_id"]
    if columns["rating"] is None or all(columns[name] is None for name in known[:4]):
        raise RecdbError(
            f"{grid.name} is not an export of ratings: it needs a header, with a column for the"
            " rating and one for the title or an id."
        )
    if positions_of("user_id", header):
        raise RecdbError(f"{grid.name} has a column of users. Give one person's ratings alone.")
    scale = next((scale for marks, scale in _SITES if marks <= set(headings)), None)
    return Export(grid, columns, scale)
