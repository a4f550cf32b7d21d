"""The commands that show what is in a database."""

import inspect
import json
import sys
from dataclasses import asdict
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from recdb.cli.app import app, command
from recdb.cli.exit_codes import ExitCode
from recdb.cli.options import Format, job
from recdb.cli.output import note, print_rows, table
from recdb.database import Database
from recdb.errors import unknown
from recdb.questions.status import Status
from recdb.store.session import Rows
from recdb.units import duration

_RUNS_SHOWN = 5
_MODEL_COLUMNS = ("model_name", "algorithm", "version", "default_for", "stale", "held", "settings")


@command("Models")
def models(
    db: Database,
    output_format: Annotated[Format, Option("--format", help="How to print the rows.")] = "table",
) -> None:
    """The models in the file. CSV and JSON have more columns."""
    rows = db.rows.models()
    if not rows.values:
        note("There are no models yet. Run `recdb refresh`.")
    if output_format == "table":
        shown = [row | {"settings": _as_options(row["settings"])} for row in rows.dicts()]
        rows = _rows(shown, _MODEL_COLUMNS)
    print_rows(rows, output_format)


@app.command(rich_help_panel="Models")
def algorithms(
    name: Annotated[str | None, Argument(metavar="[ALGORITHM]", help="Show its settings.")] = None,
) -> None:
    """What `train` can fit, and each algorithm's settings."""
    from recdb import models

    known = models.algorithms()
    if name is None:
        summaries = [(key, str(model.__doc__).splitlines()[0]) for key, model in known.items()]
        print_rows(Rows(("algorithm", "what it does"), summaries))
    elif name not in known:
        raise unknown("algorithm", name, known)
    else:
        print(inspect.getdoc(known[name]), end="\n\n")
        fields = known[name].model_fields.items()
        settings = [(key, str(field.default), field.description) for key, field in fields]
        print_rows(Rows(("setting", "default", "meaning"), settings))


@command("Look")
def status(
    db: Database,
    max_age: Annotated[
        str | None,
        Option(metavar="DURATION", help="Exit 4 unless all models were up to date within this."),
    ] = None,
    output_format: Annotated[Literal["table", "json"], Option("--format")] = "table",
) -> None:
    """What ran, what failed, how stale each model is, and how many ratings wait."""
    allowed = None if max_age is None else duration(max_age)
    found = db.status()
    if output_format == "json":
        print(json.dumps(asdict(found) | {"up_to_date_at": found.up_to_date_at}, default=str))
    else:
        print(_described(found))
    if allowed is not None and (found.age is None or found.age > allowed):
        note(f"No refresh has brought every model up to date within {max_age}.")
        raise Exit(ExitCode.TOO_OLD)


@command("Look", job)
def sql(
    db: Database,
    query: Annotated[str, Argument(metavar="QUERY", help="SQL, or - to read it from stdin.")],
    write: Annotated[
        bool, Option("--write", help="Run it as a job, to make or change tables of your own.")
    ] = False,
) -> Rows:
    """Run SQL on the file."""
    return db.sql_rows(sys.stdin.read() if query == "-" else query, write=write)


def _described(found: Status) -> str:
    since = found.up_to_date_at
    parts = [
        f"{found.ratings:,} ratings by {found.users:,} users of {found.items:,} items."
        f" {found.waiting:,} waiting in the inbox.\n"
        + (f"Up to date as of {since:%Y-%m-%d %H:%M:%S} UTC." if since else "Never refreshed.")
    ]
    if found.models:
        parts.append(table(_rows(found.models, tuple(found.models[0]))))
    columns = ("started_at", "job", "status", "seconds", "message")
    parts.append(table(_rows(found.runs[:_RUNS_SHOWN], columns)))
    if steps := next((run["steps"] for run in found.runs if run["steps"]), None):
        parts.append("The latest steps:\n" + table(_rows(steps, tuple(steps[0]))))
    return "\n\n".join(parts)


def _rows(records: list[dict[str, Any]], columns: tuple[str, ...]) -> Rows:
    return Rows(columns, [tuple(record[name] for name in columns) for record in records])


def _as_options(settings: str) -> str:
    return " ".join(f"{key}={value}" for key, value in json.loads(settings).items())
