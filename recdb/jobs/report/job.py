"""Draw the figures from one snapshot, and write the page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from plotly.graph_objects import Figure

from recdb.errors import RecdbError, unknown
from recdb.jobs.output_file import written_aside
from recdb.jobs.report.contents import FIGURES, draw_all
from recdb.jobs.report.page import page
from recdb.jobs.report.source import Source
from recdb.questions.status import status
from recdb.store.site import Site

if TYPE_CHECKING:
    from pandas import DataFrame

Evaluation = Callable[[], "DataFrame | None"]
"""Called only once the request is known to be good, since it may take minutes."""


def write_report(site: Site, path: Path, evaluation: Evaluation) -> None:
    """The file appears whole or not at all."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise RecdbError(f"The report is a web page: end its name in .html, unlike {path}.")
    with written_aside(path) as aside, _reading(site, evaluation) as source:
        aside.write_text(page(source, site.path.stem), encoding="utf-8", errors="replace")


def figures(site: Site, evaluation: Evaluation) -> dict[str, Figure]:
    with _reading(site, evaluation) as source:
        return {name: chart.with_heading() for name, chart in draw_all(source).items()}


def figure(site: Site, name: str, evaluation: Evaluation) -> Figure:
    if name not in FIGURES:
        raise unknown("figure", name, FIGURES)
    with _reading(site, evaluation) as source:
        if chart := FIGURES[name](source):
            return chart.with_heading()
        choices = ", ".join(draw_all(source)) or "(none)"
    raise RecdbError(f"There is no data for the figure {name!r}. Choose from: {choices}.")


@contextmanager
def _reading(site: Site, evaluation: Evaluation) -> Iterator[Source]:
    evaluated = evaluation()
    # Failed jobs and waiting ratings are in the inbox, which no snapshot holds.
    standing = status(site)
    site.progress("drawing the figures")
    try:
        with site.reader.snapshot() as snapshot:
            yield Source(snapshot, standing, evaluated)
    finally:
        site.progress("")
