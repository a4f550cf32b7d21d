"""Fill the HTML template."""

import base64
import gzip
import hashlib
import json
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from plotly.offline import get_plotlyjs

from recdb.jobs.report.comparison import by_metric, ranked_models
from recdb.jobs.report.contents import SECTIONS, draw_all
from recdb.jobs.report.drawing import number, percent
from recdb.jobs.report.examples import examples
from recdb.jobs.report.run_charts import problems
from recdb.jobs.report.source import Overview, Source
from recdb.store.inbox import utc_now
from recdb.wording import counted


def page(source: Source, name: str) -> str:
    charts, library, script = draw_all(source), get_plotlyjs(), _asset("page.js")
    metrics = by_metric(source.evaluation)
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["counted"] = counted
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.from_string(_asset("page.html")).render(
        name=name,
        made_at=utc_now(),
        overview=source.overview,
        waiting=source.status.waiting,
        tiles=_tiles(source.overview),
        sections={
            section: {name: charts[name] for name in names if name in charts}
            for section, names in SECTIONS.items()
        },
        models=source.records("models"),
        metrics=metrics,
        compared=ranked_models(metrics),
        findings={} if source.evaluation is None else source.evaluation.attrs,
        examples=examples(source),
        problems=problems(source),
        figures={name: json.loads(chart.figure.to_json()) for name, chart in charts.items()},
        style=_asset("page.css"),
        script=script,
        # plotly.js is nearly all of the page. Packed, it takes 1.9 MB and not 4.7.
        library=base64.b64encode(gzip.compress(library.encode(), 6, mtime=0)).decode(),
        allowed_scripts=[_digest(script), _digest(library)],
    )


def _tiles(overview: Overview) -> list[tuple[str, str, str]]:
    """Each tile's name, figure and footnote."""
    items = ("Items", f"{overview.items:,}", "in the catalog")
    users = ("Users", f"{overview.users:,}", "")
    if not overview.ratings:
        return [items, users] if overview.users else [items]
    events, unrated = overview.events, overview.items - overview.rated_items
    per_user = f"{overview.ratings / overview.raters:,.0f} each on average"
    if overview.raters < overview.users:
        per_user = f"{overview.raters:,} with {events}"
    rated = "used" if overview.implicit else "rated"
    return [
        (
            events.capitalize(),
            f"{overview.ratings:,}",
            f"mean {overview.value} {number(overview.mean)}",
        ),
        (*users[:2], per_user),
        items,
        (
            f"{rated.capitalize()} items",
            f"{overview.rated_items:,}",
            f"{percent(overview.rated_items / overview.items)} of all",
        ),
        (f"Un{rated} items", f"{unrated:,}", f"{percent(unrated / overview.items)} of all"),
        (
            "Sparsity",
            percent(1 - overview.ratings / (overview.raters * overview.rated_items)),
            f"of users × {rated} items",
        ),
    ]


def _asset(name: str) -> str:
    return files("recdb.jobs.report").joinpath(name).read_text(encoding="utf-8")


def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
