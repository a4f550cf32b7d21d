"""Every figure by name, in the section and order that the page gives it."""

from collections.abc import Callable
from functools import partial

from recdb.jobs.report import catalog_charts, comparison, item_charts, rating_charts, run_charts
from recdb.jobs.report.drawing import Chart
from recdb.jobs.report.source import Source

Draw = Callable[[Source], Chart | None]
"""Gives None where there is no data for the figure."""

SECTIONS: dict[str, dict[str, Draw]] = {
    "activity": {
        "ratings": rating_charts.ratings,
        "ratings_per_user": rating_charts.ratings_per_user,
        "ratings_over_time": rating_charts.ratings_over_time,
    },
    "items": {
        "most_rated": item_charts.most_rated,
        "best_rated": item_charts.best_rated,
        "item_counts": item_charts.item_counts,
        "item_means": item_charts.item_means,
        "long_tail": item_charts.long_tail,
        "mean_by_count": item_charts.mean_by_count,
    },
    "catalog": {
        "genres": catalog_charts.genres,
        "genre_cloud": partial(catalog_charts.word_cloud, field="genres"),
        "languages": catalog_charts.languages,
        "keyword_cloud": partial(catalog_charts.word_cloud, field="keywords"),
        "tag_cloud": partial(catalog_charts.word_cloud, field="tags"),
        "missing_values": catalog_charts.missing_values,
    },
    "models": {"model_comparison": comparison.model_comparison},
    "history": {
        "refresh_history": run_charts.refresh_history,
        "refresh_steps": run_charts.refresh_steps,
    },
}
FIGURES = {name: draw for section in SECTIONS.values() for name, draw in section.items()}


def draw_all(source: Source) -> dict[str, Chart]:
    return {name: chart for name, draw in FIGURES.items() if (chart := draw(source))}
