"""The result of `evaluate`, as a figure and a table."""

import math
from typing import TYPE_CHECKING, Any

from recdb.errors import RecdbError
from recdb.jobs.evaluate.method import ERRORS
from recdb.jobs.evaluate.results import COLUMNS
from recdb.jobs.report.drawing import BLUE, INK, ROW_HEIGHT, Chart, label, plot, row_axis
from recdb.jobs.report.source import Record, Source

if TYPE_CHECKING:
    from pandas import DataFrame


def by_metric(evaluation: "DataFrame | None") -> dict[str, dict[str, Record]]:
    """Each metric's results by model, with None for a missing interval. nDCG comes first."""
    if evaluation is None:
        return {}
    if not set(COLUMNS) <= set(getattr(evaluation, "columns", ())):
        raise RecdbError("`evaluate` takes True, or the DataFrame that `db.evaluate` returned.")
    metrics: dict[str, dict[str, Record]] = {}
    for model, metric, *numbers in evaluation[list(COLUMNS)].itertuples(index=False):
        value, low, high = (n if n is not None and math.isfinite(n) else None for n in numbers)
        if value is not None and isinstance(model, str):
            metrics.setdefault(metric, {})[model] = {"value": value, "low": low, "high": high}
    return dict(sorted(metrics.items(), key=lambda pair: not pair[0].startswith("ndcg")))


def ranked_models(metrics: dict[str, dict[str, Record]]) -> list[str]:
    """Best first, by the first metric that measured them."""
    ranked: list[str] = []
    for metric, results in metrics.items():
        values = {model: found["value"] for model, found in results.items() if model not in ranked}
        ranked += sorted(values, key=values.__getitem__, reverse=metric not in ERRORS)
    return ranked


def model_comparison(source: Source) -> Chart | None:
    metrics = by_metric(source.evaluation)
    if not metrics:
        return None
    first, rows = next(iter(metrics)), ranked_models(metrics)
    choices = [
        {
            "label": label(metric, 40),
            "method": "update",
            "args": [
                {"visible": [other == metric for other in metrics]},
                {"xaxis.title.text": label(metric, 40), "xaxis.autorange": True},
            ],
        }
        for metric in metrics
    ]
    figure = plot(
        *(_dots(results, rows) | {"visible": name == first} for name, results in metrics.items()),
        height=ROW_HEIGHT * len(rows) + 120,
        margin={"l": 4, "r": 8, "t": 48, "b": 4},
        xaxis={"title": label(first, 40), "showgrid": True},
        yaxis=row_axis([label(model, 24) for model in rows]),
        updatemenus=[
            {"buttons": choices, "x": 1, "y": 1, "yanchor": "bottom", "pad": {"b": 8}}
            | {"font": {"color": INK}, "bgcolor": "white"}
        ],
    )
    note = "Measured on ratings that the models never saw. The lines are 95% intervals."
    return Chart("Model comparison", note, figure, wide=True)


def _dots(results: dict[str, Record], rows: list[str]) -> dict[str, Any]:
    values, lows, highs = (
        [found["value"] if found[part] is None else found[part] for found in results.values()]
        for part in ("value", "low", "high")
    )
    return {
        "type": "scatter",
        "mode": "markers",
        "y": [rows.index(model) for model in results],
        "x": values,
        "marker": {"color": BLUE, "size": 10},
        "error_x": {
            "array": [high - value for value, high in zip(values, highs, strict=True)],
            "arrayminus": [value - low for value, low in zip(values, lows, strict=True)],
            "color": BLUE,
        },
        "hovertext": [
            f"{label(model, 60)}: {found['value']:.4f}"
            + ("" if found["low"] is None else f" ({found['low']:.4f} to {found['high']:.4f})")
            for model, found in results.items()
        ],
    }
