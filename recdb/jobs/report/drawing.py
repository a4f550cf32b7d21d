"""The look that all figures share, and how text and numbers get into them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from plotly.graph_objects import Figure

from recdb.wording import printable

INK, MUTED, GRID = "#1c2433", "#5d687c", "#e8ebf1"
BLUE, PALE_BLUE, ORANGE, PALE_ORANGE = "#3563d4", "#cfdcf8", "#d9701a", "#fbd9b8"
ROW_HEIGHT = 26

_FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"
_AXIS = {"automargin": True, "zeroline": False, "gridcolor": GRID, "title": {"standoff": 8}}
_TEMPLATE = {
    "layout": {
        "font": {"family": _FONT, "size": 12, "color": MUTED},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "hoverlabel": {"bgcolor": INK, "bordercolor": INK, "font": {"color": "white"}},
        "xaxis": _AXIS | {"showgrid": False, "ticks": "outside", "tickcolor": GRID},
        "yaxis": _AXIS | {"ticklabelstandoff": 8},
    }
}
_TRACK = "#f6f8fb"
_HEADING_HEIGHT = 68


@dataclass(frozen=True)
class Chart:
    """A figure and its words. The page sets them as HTML, which wraps on a narrow screen."""

    title: str
    note: str
    figure: Figure
    wide: bool = False

    def with_heading(self) -> Figure:
        """The figure, to stand on its own."""
        layout = self.figure.layout
        return Figure(self.figure).update_layout(
            title={"text": label(self.title, 80), "x": 0, "y": 1, "pad": {"t": 14, "l": 8}},
            title_subtitle={"text": label(self.note, 110), "font": {"color": MUTED, "size": 12}},
            title_font={"color": INK, "size": 16},
            margin_t=layout.margin.t + _HEADING_HEIGHT,
            height=layout.height + _HEADING_HEIGHT,
        )


def plot(*traces: dict[str, Any], height: int = 270, **layout: Any) -> Figure:
    """Each trace brings its whole `hovertext`, so no template is filled with users' text."""
    usual = {"template": _TEMPLATE, "margin": {"l": 4, "r": 8, "t": 8, "b": 4}, "showlegend": False}
    return Figure(
        [{"hoverinfo": "text"} | trace for trace in traces], usual | {"height": height} | layout
    )


@dataclass(frozen=True)
class Bar:
    name: str
    length: float
    value: str
    detail: str = ""
    color: str = PALE_BLUE


def ranking(bars: Sequence[Bar], longest: float | None = None) -> Figure:
    """Names are written over their bars: beside them, long titles would squeeze the bars out."""
    rows = list(range(len(bars)))
    longest = longest or max(bar.length for bar in bars) or 1
    lying = {"type": "bar", "orientation": "h", "y": rows}
    track = {"x": [longest] * len(bars), "marker": {"color": _TRACK}, "hoverinfo": "skip"}
    return plot(
        lying | track,
        lying
        | {
            "x": [bar.length for bar in bars],
            "marker": {"color": [bar.color for bar in bars]},
            "hovertext": [f"{label(bar.name, 90)}<br>{bar.detail or bar.value}" for bar in bars],
        },
        {
            "type": "scatter",
            "mode": "text",
            "y": rows,
            "x": [0] * len(bars),
            "text": ["\N{NO-BREAK SPACE}" * 2 + label(bar.name, 60) for bar in bars],
            "textposition": "middle right",
            "textfont": {"color": INK, "size": 13},
            "hoverinfo": "skip",
        },
        height=ROW_HEIGHT * len(bars) + 12,
        bargap=0.14,
        hovermode="y",
        barmode="overlay",
        barcornerradius=3,
        xaxis={"visible": False, "fixedrange": True, "range": [0, longest]},
        yaxis=row_axis([bar.value for bar in bars]) | {"side": "right", "showgrid": False},
    )


def row_axis(labels: Sequence[str]) -> dict[str, Any]:
    """Rows go by position, since Plotly would merge equal names and read '2012' as a number."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "tickfont": {"size": 13},
        "range": [len(labels) - 0.5, -0.5],
        "fixedrange": True,
    }


def log_axis(title: str, low: float, high: float) -> dict[str, Any]:
    """Values within a factor of ten read better on a plain axis."""
    if high < 10 * low:
        return {"title": title, "dtick": 1 if low >= 1 and high < low + 6 else None}
    ticks = log_ticks(low, high)
    labels = [short(tick) for tick in ticks]
    return {"title": title, "type": "log", "tickvals": ticks, "ticktext": labels}


def count_axis(title: str, most: float) -> dict[str, Any]:
    return {"title": title, "rangemode": "tozero", "dtick": 1 if most < 6 else None}


def log_ticks(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    steps = (1, 2, 5) if high / low < 1000 else (1,)
    return [step * 10.0**power for power in powers for step in steps]


def one_line(text: str, length: int) -> str:
    text = " ".join(printable(text).split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def label(text: str, length: int) -> str:
    """Users' text for Plotly, which reads tags, entities, $LaTeX$ and %{templates}."""
    return re.sub(r"[<>&$%]", lambda found: f"&#{ord(found[0])};", one_line(text, length))


def number(value: float) -> str:
    """3.53, 0.0042, 745 or 352,698."""
    if abs(value) >= 100:
        return f"{value:,.0f}" if abs(value) < 1e15 else f"{value:.3g}"
    return f"{value:.2f}" if abs(value) >= 1 else f"{value:.3g}"


def short(value: float) -> str:
    """500, 20k or 1M."""
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"


def percent(share: float) -> str:
    """With as many decimals as it takes not to round to all or nothing."""
    edge = min(share, 1 - share)
    return f"{share:.{max(1, -math.floor(math.log10(edge)) - 1) if edge > 0 else 0}%}"
