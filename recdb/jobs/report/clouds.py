"""Word clouds as Plotly figures."""

import base64
import logging
import unicodedata
from collections.abc import Mapping
from importlib.resources import files

from plotly.graph_objects import Figure
from wordcloud import WordCloud

from recdb.jobs.report.drawing import BLUE, INK, ORANGE, label, one_line, plot
from recdb.wording import counted

_WIDTH, _HEIGHT = 520, 324
_COLORS = (BLUE, INK, ORANGE, "#1f8a8a", "#5d687c")
# wordcloud depends on matplotlib, whose font covers more scripts than its own.
_FONT = files("matplotlib") / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
# Embedding that font drops FontForge's timestamp table, which deserves no warning.
logging.getLogger("fontTools.subset").addFilter(lambda record: "FFTM" not in record.getMessage())


def cloud(items: Mapping[str, int]) -> Figure:
    """The words are an SVG image, because Plotly's own text does not shrink with the screen."""
    words = {_with_room(one_line(word, 28)): word for word in reversed(list(items))}
    layout = WordCloud(
        str(_FONT),
        _WIDTH,
        _HEIGHT,
        margin=9,
        background_color=None,
        prefer_horizontal=1,
        min_font_size=10,
        max_font_size=64 if len(items) < 30 else 40,
        relative_scaling=0.35,
        random_state=0,
    ).generate_from_frequencies({drawn: items[word] for drawn, word in reversed(words.items())})
    hints = [
        (left + 0.28 * size * len(drawn), top + size / 2, words[drawn])
        for (drawn, _), size, (top, left), *_ in layout.layout_
    ]
    layout.layout_ = [
        ((one_line(words[drawn], 28), weight), size, place, turn, _COLORS[rank % len(_COLORS)])
        for rank, ((drawn, weight), size, place, turn, _) in enumerate(layout.layout_)
    ]
    svg = layout.to_svg(embed_font=True).replace(
        "<svg", f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}"', 1
    )
    image = {"source": "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()}
    extent = {"sizex": _WIDTH, "sizey": _HEIGHT}
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    return plot(
        {
            "type": "scatter",
            "mode": "markers",
            "x": [round(x) for x, _, _ in hints],
            "y": [round(y) for _, y, _ in hints],
            "marker": {"opacity": 0},
            "hovertext": [f"{label(w, 90)}: {counted(items[w], 'items')}" for _, _, w in hints],
        },
        height=_HEIGHT,
        hoverdistance=50,
        images=[image | {"xref": "x", "yref": "y", "x": 0, "y": 0} | extent],
        xaxis=hidden | {"range": [0, _WIDTH]},
        yaxis=hidden | {"range": [_HEIGHT, 0], "scaleanchor": "x"},
    )


def _with_room(word: str) -> str:
    """The font lacks East Asian characters, and the browser draws them wider than its blanks."""
    return word + "#" * sum(unicodedata.east_asian_width(letter) in ("W", "F") for letter in word)
