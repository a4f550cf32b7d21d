"""Arguments and options that several commands share."""

import re
from collections.abc import Callable
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from recdb.database import DEFAULT_WAIT_SECONDS

User = Annotated[str, Argument(metavar="USER", help="A user's id.")]
Item = Annotated[str, Argument(metavar="ITEM", help="An item's id, or its title.")]
Name = Annotated[str, Argument(metavar="NAME", help="A model, as `recdb models` names it.")]
Count = Annotated[int, Option("-n", "--n", min=0, help="How many rows.")]
ModelName = Annotated[str | None, Option("--model", help="The model to ask, if not the default.")]
Url = Annotated[
    str | None, Option("--from-url", metavar="URL", help="A SQLAlchemy URL to run --query on.")
]
Query = Annotated[str | None, Option(metavar="SQL", help="The query that gives the ratings.")]
Format = Literal["table", "csv", "json"]

_FILTERS, _MACHINE = "Filters", "Machine"


def split_list(values: list[str] | None) -> list[str] | None:
    """Split at commas, but not at those that read as part of a title, as in 'Matrix, The'."""
    if values is None:
        return None
    return [part for value in values for part in re.split(r",(?! +[^\d ])", value) if part.strip()]


def _group(declaration: Callable[..., None]) -> list[Parameter]:
    """A group of options is declared as a function's parameters."""
    return list(signature(declaration).parameters.values())


@_group
def database(
    *,
    db: Annotated[
        Path, Option(envvar="RECDB_DB", metavar="FILE", help="The database file.")
    ] = Path("recdb.duckdb"),
) -> None: ...


@_group
def output_format(
    *, format: Annotated[Format, Option(help="How to print the rows.")] = "table"
) -> None: ...


@_group
def machine(
    *,
    threads: Annotated[
        int | None, Option(min=1, help="Use at most this many.", rich_help_panel=_MACHINE)
    ] = None,
    memory_limit: Annotated[
        str | None, Option(metavar="SIZE", help="Such as 4GB.", rich_help_panel=_MACHINE)
    ] = None,
) -> None: ...


@_group
def waiting(
    *,
    wait: Annotated[
        float,
        Option(min=0, help="Seconds to wait for another job to end.", rich_help_panel=_MACHINE),
    ] = DEFAULT_WAIT_SECONDS,
) -> None: ...


@_group
def item_filters(
    *,
    genre: Annotated[str | None, Option(help="Only this genre.", rich_help_panel=_FILTERS)] = None,
    min_year: Annotated[
        int | None, Option(help="Only from this year on.", rich_help_panel=_FILTERS)
    ] = None,
    max_year: Annotated[
        int | None, Option(help="Only up to this year.", rich_help_panel=_FILTERS)
    ] = None,
    min_ratings: Annotated[
        int | None, Option(help="Only items with this many ratings.", rich_help_panel=_FILTERS)
    ] = None,
    among: Annotated[
        list[str] | None,
        Option(metavar="ITEM,…", help="Only these items.", rich_help_panel=_FILTERS),
    ] = None,
    excluding: Annotated[
        list[str] | None,
        Option(metavar="ITEM,…", help="Not these items.", rich_help_panel=_FILTERS),
    ] = None,
    skip: Annotated[
        int, Option(min=0, help="Start after this many rows, to page.", rich_help_panel=_FILTERS)
    ] = 0,
) -> None: ...


@_group
def _seen(
    *,
    include_seen: Annotated[
        bool, Option("--include-seen", help="Keep rated items in.", rich_help_panel=_FILTERS)
    ] = False,
) -> None: ...


user_filters = item_filters + _seen
job = machine + waiting
