"""The commands for getting started."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from recdb.cli.app import app
from recdb.cli.output import note, table
from recdb.cli.progress import shown_progress
from recdb.database import connect
from recdb.errors import RecdbError
from recdb.store.session import Rows

_PANEL = "Start"
_DEMO_USER, _DEMO_FILM = 42, "Toy Story"


@app.command(rich_help_panel=_PANEL)
def demo(
    file: Annotated[Path, Option("--db", metavar="FILE", help="The file to make.")] = Path(
        "recdb-demo.duckdb"
    ),
) -> None:
    """Build a small recommender from simulated viewers, and show what it can do."""
    from importlib.resources import as_file, files

    with shown_progress() as progress, connect(file, progress=progress) as db:
        if db.path.exists() and not db.rows.is_demo():
            raise RecdbError(f"{file} holds other data. Give the demo a new file with --db.")
        with as_file(files("recdb_data") / "sample") as sample:
            db.load(sample)
        db.refresh()
        counts, liked = db.status(), db.rows.history(_DEMO_USER).column("title")[:3]
        recommended = db.rows.recommend(_DEMO_USER, n=5)
        similar = db.rows.similar_items(_DEMO_FILM, n=5)
    print(_tour(file, counts.ratings, counts.users, liked, recommended, similar))


def _tour(
    file: Path, ratings: int, users: int, liked: list[str], recommended: Rows, similar: Rows
) -> str:
    path = shlex.quote(str(file))
    return f"""\
{file} holds {ratings:,} ratings of real films by {users:,} simulated viewers.

Viewer {_DEMO_USER} loved {", ".join(liked)}. We recommend:

{table(recommended)}

Films like {_DEMO_FILM}:

{table(similar)}

Try it in SQL, here or in any DuckDB client (duckdb -readonly {path}):

    recdb sql "FROM recommend({_DEMO_USER}, genre := 'Comedy')" --db {path}

Or in Python:

    import recdb
    db = recdb.connect({str(file)!r})
    db.recommend_for({{"Alien": 5, "Notting Hill": 1}})

For real ratings:

    recdb download ml-100k && recdb load ml-100k.zip && recdb refresh && recdb recommend 1"""


@app.command(rich_help_panel=_PANEL)
def download(
    name: Annotated[str, Argument(metavar="NAME", help="Such as ml-100k, ml-1m or ml-25m.")],
    folder: Annotated[Path, Option("--to", metavar="FOLDER", help="Where to put it.")] = Path(),
    mirror: Annotated[
        str | None, Option(metavar="URL", help="A copy of GroupLens's download folder.")
    ] = None,
) -> None:
    """Fetch a MovieLens release from GroupLens, and check it against its checksum."""
    from recdb.jobs.download import LICENCE_NOTICE, download

    with shown_progress() as progress:
        archive = download(name, folder, mirror, progress)
    note(f"{LICENCE_NOTICE}\n\nNext: recdb load {shlex.quote(str(archive))}")
    print(archive)
