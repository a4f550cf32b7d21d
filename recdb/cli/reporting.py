"""The command that writes the report."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from recdb.cli.app import command
from recdb.cli.options import machine
from recdb.database import Database


@command("Look", machine)
def report(
    db: Database,
    file: Annotated[Path, Argument(metavar="FILE.html", help="The page to write.")],
    evaluate: Annotated[
        bool, Option("--evaluate", help="Compare the models too, which fits each one again.")
    ] = False,
) -> str:
    """Write a page about the data and the models, which works offline."""
    db.report(file, evaluate)
    return f"Wrote {file}."
