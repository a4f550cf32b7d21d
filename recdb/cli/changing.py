"""The commands that change ratings and models."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Exit, Option

from recdb.cli.app import command
from recdb.cli.exit_codes import ExitCode
from recdb.cli.options import Item, Name, Query, Url, User, job
from recdb.cli.output import note
from recdb.database import Database
from recdb.errors import RecdbError

_DATA, _MODELS = "Data", "Models"
_Force = Annotated[bool, Option("--force", help="Refit, and serve the result without the gate.")]
_Spark = Annotated[str | None, Option(metavar="MASTER", help="Do the heavy work on this Spark.")]
_Staging = Annotated[str | None, Option(metavar="FOLDER", help="A folder that the cluster shares.")]


def _role(what: str) -> Any:
    return Option(metavar="FILE", help=f"A file of {what}.", rich_help_panel="Roles")


def _reading(*names: str, help: str) -> Any:
    return Option(*names, help=help, rich_help_panel="Reading", show_default=False)


@command(_DATA, job)
def load(
    db: Database,
    paths: Annotated[
        list[Path] | None, Argument(metavar="[PATH]...", help="Folders, archives or files.")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Drop all earlier data first.")] = False,
    implicit: Annotated[
        bool, Option("--implicit", help="These are counts, such as plays, or plain pairs.")
    ] = False,
    strict: Annotated[bool, Option("--strict", help="Load nothing if any row is bad.")] = False,
    scale: Annotated[str | None, Option(help="The rating scale, such as 1-5 or -10:10.")] = None,
    url: Url = None,
    query: Query = None,
    ratings: Annotated[Path | None, _role("ratings")] = None,
    items: Annotated[Path | None, _role("items")] = None,
    users: Annotated[Path | None, _role("users")] = None,
    tags: Annotated[Path | None, _role("tags")] = None,
    links: Annotated[Path | None, _role("links to IMDb and TMDB")] = None,
    columns: Annotated[str | None, _reading(help="Such as user_id=customer,item_id=sku.")] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, _reading(help="For dates such as 01/02/2020.")
    ] = None,
    separator: Annotated[str | None, _reading(help="What stands between cells.")] = None,
    header: Annotated[
        bool | None, _reading("--header/--no-header", help="Whether a row names the columns.")
    ] = None,
    sheet: Annotated[str | None, _reading(help="The sheet of a workbook.")] = None,
) -> object:
    """Load ratings, items, users and tags: all of it, or nothing."""
    from recdb.jobs.load import parse_columns, parse_scale

    return db.load(
        *paths or (),
        ratings=ratings,
        items=items,
        users=users,
        tags=tags,
        links=links,
        url=url,
        query=query,
        replace=replace,
        columns=parse_columns(columns) if columns else None,
        scale=parse_scale(scale) if scale else None,
        implicit=implicit,
        strict=strict,
        date_order=date_order,
        separator=separator,
        header=header,
        sheet=sheet,
    )


# Unknown options pass as arguments, or a negative rating would be taken for one.
@command(_DATA, context_settings={"ignore_unknown_options": True})
def rate(
    db: Database, user: User, item: Item, rating: Annotated[float, Argument(metavar="RATING")]
) -> None:
    """Record one rating. It counts at once, also while a refresh runs."""
    db.rate(user, item, rating)


@command(_DATA)
def unrate(db: Database, user: User, item: Item) -> None:
    """Take one rating back."""
    db.unrate(user, item)


@command(_DATA, job)
def forget(db: Database, user: User) -> str:
    """Erase a user from every table, old model and file."""
    return f"Erased user {user}." if db.forget(user) else f"There is no trace of a user {user}."


@command(_DATA, job)
def migrate(db: Database) -> str:
    """Bring a file from an older recdb up to date."""
    db.migrate()
    return f"{db.path} is in the present format."


def _stored(help: str) -> Any:
    return Option(help=help, rich_help_panel="Stored settings")


@command(_MODELS, job)
def refresh(
    db: Database,
    every: Annotated[
        str | None, Option(metavar="DURATION", help="Keep running, at this interval: 15m, 1h.")
    ] = None,
    cron: Annotated[
        str | None, Option(metavar="EXPR", help="Keep running, at these times: '0 3 * * *'.")
    ] = None,
    watch: Annotated[
        Path | None, Option(metavar="FOLDER", help="Also load the files dropped here.")
    ] = None,
    url: Url = None,
    query: Query = None,
    ratings_only: Annotated[
        bool, Option("--ratings-only", help="Publish new ratings without refitting.")
    ] = False,
    force: _Force = False,
    spark: _Spark = None,
    staging: _Staging = None,
    min_co_ratings: Annotated[
        int | None, _stored("co_ratings keeps pairs with this many co-raters. At first 5.")
    ] = None,
    max_co_rated_items: Annotated[
        int | None, _stored("That number rises until no more items reach it. At first 2000.")
    ] = None,
    stored_list_length: Annotated[
        int | None, _stored("The length of each list in recommendations. At first 20.")
    ] = None,
) -> None:
    """Take in new ratings, then update the summaries and every stale model."""
    options: dict[str, Any] = {
        "ratings_only": ratings_only,
        "force": force,
        "watch": watch,
        "url": url,
        "query": query,
        "spark": spark,
        "staging": staging,
        "min_co_ratings": min_co_ratings,
        "max_co_rated_items": max_co_rated_items,
        "stored_list_length": stored_list_length,
    }
    if every is not None or cron is not None:
        try:
            db.schedule(every=every, cron=cron, **options)
        except KeyboardInterrupt:
            note("Stopped.")
        return
    run = db.refresh(**options)
    print(run)
    if not run.ok:
        raise Exit(ExitCode.PARTIAL)


@command(_MODELS, job)
def train(
    db: Database,
    algorithm: Annotated[str, Argument(metavar="ALGORITHM", help="See `recdb algorithms`.")],
    name: Annotated[str | None, Option(help="What to call it, if not by its algorithm.")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting. May be repeated.")
    ] = None,
    force: _Force = False,
    spark: _Spark = None,
    staging: _Staging = None,
) -> object:
    """Fit a model now, and again at every refresh."""
    given = parse_settings(settings or [])
    return db.train(algorithm, name, force=force, spark=spark, staging=staging, **given)


def parse_settings(texts: list[str]) -> dict[str, str]:
    settings = {}
    for text in texts:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not equals or key in ("algorithm", "name", "force", "spark", "staging"):
            raise RecdbError(f"--set takes a model's setting, as in factors=50, not {text!r}.")
        settings[key.replace("-", "_")] = value
    return settings


@command(_MODELS, job)
def drop_model(db: Database, name: Name) -> str:
    """Remove a model. Refresh will not set it up again."""
    db.drop_model(name)
    return f"Dropped {name}."


@command(_MODELS, job)
def set_default(
    db: Database,
    name: Name,
    question: Annotated[
        str, Option("--for", help="recommend, similar-items, similar-users or predict.")
    ] = "recommend",
) -> str:
    """Choose the model that answers a question when none is named."""
    db.set_default(name, question)
    return f"{name} now answers {question}."


@command(_MODELS, job)
def rollback(
    db: Database,
    name: Name,
    release: Annotated[bool, Option("--release", help="Let refresh refit it again.")] = False,
) -> str:
    """Serve a model's previous version, and hold it there."""
    db.rollback(name, release)
    if release:
        return f"Released {name}. The next refresh refits it."
    return f"{name} serves its previous version until `recdb rollback {name} --release`."
