"""What the files say about the items, and what they leave out."""

from collections.abc import Mapping

from babel import Locale

from recdb.jobs.report.clouds import cloud
from recdb.jobs.report.drawing import PALE_ORANGE, Bar, Chart, one_line, percent, ranking
from recdb.jobs.report.source import Source
from recdb.wording import counted

_LISTED = 12
_CLOUD_WORDS = 70
_MOST_COLUMNS = 25


def genres(source: Source) -> Chart | None:
    return _common_values(source, "genres", {})


def languages(source: Source) -> Chart | None:
    """TMDB gives ISO codes, and 'cn' for Cantonese, which has none."""
    return _common_values(source, "spoken_languages", {**Locale("en").languages, "cn": "Cantonese"})


def _common_values(source: Source, field: str, names: Mapping[str, str]) -> Chart | None:
    values = source.records("common_values", field=field, n=_LISTED)
    if not values:
        return None
    bars = [
        Bar(
            names.get(row["value"], row["value"]),
            row["items"],
            f"{row['items']:,}",
            f"{counted(row['items'], 'items')}, {percent(row['items'] / source.overview.items)}",
        )
        for row in values
    ]
    note = f"By number of items. {_shown(len(values), values[0]['kinds'])}"
    return Chart(field.replace("_", " ").capitalize(), note, ranking(bars))


def word_cloud(source: Source, field: str) -> Chart | None:
    values = source.records("common_values", field=field, n=_CLOUD_WORDS)
    items = {row["value"]: row["items"] for row in values if one_line(row["value"], 2)}
    if not items:
        return None
    figure = cloud(items)
    note = f"Larger words describe more items. {_shown(len(figure.data[0].x), values[0]['kinds'])}"
    return Chart(f"{field.removesuffix('s').capitalize()} cloud", note, figure)


def missing_values(source: Source) -> Chart | None:
    overview = source.overview
    columns = source.records("missing_values", ratings=overview.ratings, timed=overview.timed)
    if not columns:
        return None
    # A column that no file had, such as tmdb_id, is no gap in the data.
    empty = [row for row in columns if row["missing"] == row["total"]]
    complete = [row for row in columns if not row["missing"]]
    drawn = [row for row in columns if 0 < row["missing"] < row["total"]] or complete or empty
    bars = [
        Bar(
            row["name"],
            row["missing"] / row["total"],
            percent(row["missing"] / row["total"]),
            f"{row['missing']:,} of {counted(row['total'], 'rows')} have no value",
            PALE_ORANGE,
        )
        for row in drawn[:_MOST_COLUMNS]
    ]
    note = "The share of rows without a value."
    if len(drawn) > len(bars):
        note += f" These are the emptiest {len(bars)} of {len(drawn):,} columns."
    for heading, rest in (("Complete", complete), ("Never given", empty)):
        if rest and rest is not drawn:
            note += f" {heading}: {one_line(', '.join(row['name'] for row in rest), 300)}."
    return Chart("Missing values", note, ranking(bars, longest=1), wide=True)


def _shown(shown: int, kinds: int) -> str:
    return f"The top {shown} of {kinds:,}." if shown < kinds else ""
