"""The Typer application, and how a function becomes one of its commands."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any, TypeVar

import typer

from recdb.cli import options
from recdb.cli.exit_codes import ExitCode
from recdb.cli.output import note, print_rows
from recdb.cli.progress import shown_progress
from recdb.database import connect
from recdb.progress import silent
from recdb.store.session import Rows

Command = TypeVar("Command", bound=Callable[..., object])

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("recdb", version("recdb"))
        raise typer.Exit


@app.callback()
def recdb(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """A recommender that lives in a DuckDB file. Start with `recdb demo`."""


def command(
    panel: str, *groups: Sequence[Parameter], **settings: Any
) -> Callable[[Command], Command]:
    """Add a function whose first parameter is the `Database`.

    It gains --db and the `groups` of options. Those that `connect` does not take arrive as
    keywords. If it returns `Rows`, it gains --format and they are printed.
    """

    def add(function: Command) -> Command:
        declared = signature(function)
        own = [each for each in declared.parameters.values() if each.kind != each.VAR_KEYWORD][1:]
        prints = options.output_format if declared.return_annotation is Rows else []
        shared = [*prints, *options.database, *(each for group in groups for each in group)]

        @wraps(function)
        def run(**given: Any) -> None:
            output_format = given.pop("format") if prints else None
            machine = {each.name: given.pop(each.name) for each in options.job if each in shared}
            for name in given.keys() & {"among", "excluding"}:
                given[name] = options.split_list(given[name])
            try:
                with (
                    shown_progress() if machine else nullcontext(silent) as progress,
                    connect(given.pop("db"), progress=progress, **machine) as db,
                ):
                    result = function(db, **given)
            except KeyboardInterrupt:
                note("Interrupted. Whatever was not published yet has been dropped.")
                raise typer.Exit(ExitCode.INTERRUPTED) from None
            if isinstance(result, Rows) and output_format:
                print_rows(result, output_format)
            elif result is not None:
                print(result)

        run.__signature__ = declared.replace(parameters=own + shared)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in own + shared}
        app.command(rich_help_panel=panel, **settings)(run)
        return function

    return add
