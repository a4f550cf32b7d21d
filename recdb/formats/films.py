"""What is particular to the published film data sets."""

import ast
import json
import re
from collections.abc import Sequence

from recdb.formats.spellings import plain

MOVIELENS_100K_GENRES = (
    *("unknown", "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime"),
    *("Documentary", "Drama", "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance"),
    *("Sci-Fi", "Thriller", "War", "Western"),
)
U_ITEM = ("item_id", "title", "release_date", "video_release_date", "imdb_url")
U_USER = ("user_id", "age", "gender", "occupation", "zip_code")
USERS_DAT = ("user_id", "gender", "age", "occupation", "zip_code")

LIST_FIELDS = (
    *("genres", "keywords", "tags", "cast", "director", "spoken_languages"),
    *("production_companies", "production_countries"),
)
_GENRE_OF_FLAG = {plain(genre): genre for genre in MOVIELENS_100K_GENRES}


def genre_flags(header: Sequence[str]) -> dict[int, str]:
    """The columns that mark one genre each with a 1, as in MovieLens 100K."""
    flags = {
        n: _GENRE_OF_FLAG[plain(h)] for n, h in enumerate(header) if plain(h) in _GENRE_OF_FLAG
    }
    return flags if len(flags) >= 5 else {}


def tmdb_id_position(header: Sequence[str]) -> int | None:
    """In TMDB's files, `id` and `movie_id` are TMDB's ids, which look just like MovieLens' own."""
    names = [plain(heading) for heading in header]
    present = set(names) - {"", "index", "unnamed0"}
    if {"id", "originaltitle"} <= present and present & {"votecount", "originallanguage"}:
        return None if present & {"movieid", "itemid"} else names.index("id")
    if present in ({"id", "cast", "crew"}, {"id", "keywords"}):
        return names.index("id")
    return names.index("movieid") if present == {"movieid", "title", "cast", "crew"} else None


def nested_values(field: str, cell: str) -> list[str] | None:
    """The names in a cell of JSON or Python literals; None if it is ordinary text."""
    try:
        parsed = json.loads(cell)
    except (ValueError, RecursionError):
        try:
            parsed = ast.literal_eval(cell) if re.match(r"""[\[{]\s*[{'"]""", cell) else None
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None
    if not isinstance(parsed, list | dict):
        return None
    values = []
    for entry in parsed if isinstance(parsed, list) else [parsed]:
        if isinstance(entry, dict):
            if field == "director" and entry.get("job", "Director") != "Director":
                continue
            if not entry.keys() & {"iso_639_1", "name"}:
                return None
            entry = entry.get("iso_639_1") or entry.get("name")
        if entry is not None:
            values.append(str(entry).encode(errors="replace").decode())
    return values
