"""Histograms whose bins are counted in SQL."""

import math
from typing import Any

from plotly.graph_objects import Figure

from recdb.jobs.report.drawing import BLUE, count_axis, log_ticks, plot, short
from recdb.jobs.report.source import Source
from recdb.wording import counted

_MOST_BINS = 20


def histogram(source: Source, measure: str, title: str, unit: str) -> Figure:
    """Counts span orders of magnitude, so their bins double in width."""
    overview = source.overview
    logarithmic = overview.implicit or measure == "item_count"
    width = 1 if logarithmic else _round_width(overview.highest - overview.lowest)
    bins = source.records(
        "histogram",
        measure=measure,
        logarithmic=logarithmic,
        width=width,
        highest=None if logarithmic else overview.highest,
    )
    edges = [(row["bin"] * width, (row["bin"] + 1) * width) for row in bins]
    middles = [(low + high) / 2 for low, high in edges]
    axis: dict[str, Any] = {"title": title}
    if logarithmic:
        edges = [(2.0**low, 2.0**high) for low, high in edges]
        # Plotly cannot size bars on a log axis, so the axis is linear in the exponent.
        ticks = log_ticks(edges[0][0], edges[-1][1])
        axis |= {"tickvals": list(map(math.log2, ticks)), "ticktext": list(map(short, ticks))}
        axis |= {"range": [bins[0]["bin"] - 0.1, bins[-1]["bin"] + 1.1]}
    amounts = [row["amount"] for row in bins]
    bars = {
        "type": "bar",
        "x": middles,
        "y": amounts,
        "width": 0.92 * width,
        "marker": {"color": BLUE, "cornerradius": 2},
        "hovertext": [
            f"{_span(*edge, whole=measure == 'item_count')}: {counted(amount, unit)}"
            for edge, amount in zip(edges, amounts, strict=True)
        ],
    }
    return plot(bars, xaxis=axis, yaxis=count_axis(unit.capitalize(), max(amounts)))


def _round_width(span: float) -> float:
    power = 10.0 ** math.floor(math.log10(span / _MOST_BINS))
    return next(step * power for step in (1, 2, 2.5, 5, 10) if span / (step * power) <= _MOST_BINS)


def _span(low: float, high: float, whole: bool) -> str:
    high -= whole
    return f"{low:,.10g}" if low == high else f"{low:,.10g} to {high:,.10g}"
