"""The commands that compare and tune models."""

from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from recdb.cli import options
from recdb.cli.app import command
from recdb.cli.changing import parse_settings
from recdb.cli.exit_codes import ExitCode
from recdb.cli.output import note, print_rows
from recdb.database import Database
from recdb.store.session import Rows

if TYPE_CHECKING:
    from pandas import DataFrame

_MODELS, _SPLIT, _FILTERS, _MEASURING = "Models", "Split", "Filters", "Measuring"


def _in(panel: str, help: str, *names: str, metavar: str | None = None) -> Any:
    return Option(*names, help=help, metavar=metavar, rich_help_panel=panel, show_default=False)


def _method(
    *,
    split: Annotated[
        str | None,
        _in(_SPLIT, "time, kfold, last, per_user or random. Unset, time if there are times."),
    ] = None,
    test_share: Annotated[
        float | None, _in(_SPLIT, "How much time, per_user and random hide. Unset, 0.2.")
    ] = None,
    folds: Annotated[int | None, _in(_SPLIT, "The number of folds for kfold. Unset, 5.")] = None,
    last: Annotated[int | None, _in(_SPLIT, "How many of each user's last to hide.")] = None,
    train: Annotated[Path | None, _in(_SPLIT, "Ratings to train on.", metavar="FILE")] = None,
    test: Annotated[Path | None, _in(_SPLIT, "Ratings to test on.", metavar="FILE")] = None,
    seed: Annotated[int | None, _in(_SPLIT, "Another number draws another split.")] = None,
    min_user_ratings: Annotated[int | None, _in(_FILTERS, "Drop users with fewer.")] = None,
    min_item_ratings: Annotated[int | None, _in(_FILTERS, "Then drop items with fewer.")] = None,
    repeat_filters: Annotated[
        bool, _in(_FILTERS, "Go on until both hold: a k-core.", "--repeat-filters")
    ] = False,
    binarize: Annotated[
        bool, _in(_FILTERS, "First keep just the relevant ratings, as plain pairs.", "--binarize")
    ] = False,
    k: Annotated[int | None, _in(_MEASURING, "The lists' length. Unset, 10.", "-k", "--k")] = None,
    relevant: Annotated[
        float | None, _in(_MEASURING, "The lowest rating that is a hit. Unset, 4 of 5.")
    ] = None,
    include_cold: Annotated[
        bool, _in(_MEASURING, "Count in the lists of users new to the model.", "--include-cold")
    ] = False,
    max_users: Annotated[int | None, _in(_MEASURING, "Test a sample of this many users.")] = None,
) -> None: ...


_METHOD = list(signature(_method).parameters.values())


@command(_MODELS, options.output_format, _METHOD, options.machine)
def evaluate(
    db: Database,
    models: Annotated[
        list[str] | None,
        Argument(metavar="[MODEL]...", help="Models or algorithms. Unset, the file's models."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="A setting of the named models, for this run."),
    ] = None,
    metrics: Annotated[
        list[str] | None,
        Option("--metric", metavar="NAME,…", help="Only these. The first gives the verdict."),
    ] = None,
    details: Annotated[
        bool, Option("--details", help="In CSV and JSON, add folds, differences and counts.")
    ] = False,
    **method: Any,
) -> None:
    """Measure models on hidden ratings, and say which is best. Nothing served changes."""
    output_format, names = method.pop("format"), options.split_list(models)
    found = db.evaluate(
        names,
        settings=parse_settings(settings or []),
        metrics=options.split_list(metrics),
        details=details,
        **method,
    )
    if output_format == "table":
        print(found.attrs["evaluation"])
    else:
        print_rows(_rows(found), output_format)
        note(f"{found.attrs['method']}\n{found.attrs['verdict']}")
    if found.attrs["skipped"].keys() & set(names or ()):
        raise Exit(ExitCode.PARTIAL)


@command(_MODELS, options.output_format, _METHOD, options.job)
def tune(
    db: Database,
    model: Annotated[str, Argument(metavar="MODEL", help="A model or an algorithm.")],
    trials: Annotated[int | None, Option(help="Try this many settings. Unset, 20.")] = None,
    time: Annotated[
        str | None, Option(metavar="DURATION", help="Start no trial after this long: 90s, 10m.")
    ] = None,
    metric: Annotated[
        str | None, Option(help="Unset, rmse for factor models of ratings, and else ndcg.")
    ] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting to hold fixed.")
    ] = None,
    apply: Annotated[
        bool, Option("--apply", help="Train with the best, unless the test shows them worse.")
    ] = False,
    **method: Any,
) -> None:
    """Search for better settings on a validation part, and try the best on a test part."""
    output_format, fixed = method.pop("format"), parse_settings(settings or [])
    found = db.tune(
        model, trials=trials, time=time, metric=metric, settings=fixed, apply=apply, **method
    )
    if output_format == "table":
        print(found)
    else:
        print_rows(_rows(found.trials), output_format)
        note(str(found))
    if apply and not found.applied:
        raise Exit(ExitCode.PARTIAL)


def _rows(frame: "DataFrame") -> Rows:
    cells = frame.astype(object).where(frame.notna(), None)
    return Rows(tuple(frame.columns), list(cells.itertuples(index=False, name=None)))
