"""How attention and approval spread over the items."""

import math

from recdb.jobs.report.drawing import (
    BLUE,
    PALE_BLUE,
    Bar,
    Chart,
    label,
    log_axis,
    number,
    percent,
    plot,
    ranking,
)
from recdb.jobs.report.histograms import histogram
from recdb.jobs.report.source import Overview, Record, Source
from recdb.wording import counted

_LISTED = 12
_HEAD_SHARE = 0.2


def item_counts(source: Source) -> Chart | None:
    overview = source.overview
    if not overview.ratings:
        return None
    title = f"{overview.events.capitalize()} per item"
    average = overview.ratings / overview.rated_items
    note = f"The mean is {average:,.1f}, not counting items that have none."
    return Chart(title, note, histogram(source, "item_count", title, "items"))


def item_means(source: Source) -> Chart | None:
    overview = source.overview
    if not overview.values_differ:
        return None
    title = f"Mean {overview.value}"
    note = f"Each item counts once, however few {overview.events} it has."
    return Chart(f"{title} per item", note, histogram(source, "item_mean", title, "items"))


def long_tail(source: Source) -> Chart | None:
    overview = source.overview
    if overview.rated_items < 2:
        return None
    head, events = math.ceil(_HEAD_SHARE * overview.rated_items), overview.events
    points = source.records("long_tail", head=head)
    in_head = [point for point in points if point["rank"] <= head]
    areas = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": [point["rank"] for point in part],
            "y": [point["rating_count"] for point in part],
            "fill": "tozeroy",
            "fillcolor": fill,
            "line": {"color": BLUE, "width": 2},
            "hovertext": [
                f"Rank {point['rank']:,}: {counted(point['rating_count'], events)}"
                f"<br>{percent(point['rating_share'])} of all {events} up to here"
                for point in part
            ],
        }
        for part, fill in ((in_head, "#8fabec"), (points[len(in_head) - 1 :], PALE_BLUE))
    ]
    figure = plot(
        *areas,
        xaxis={"title": "Items, most popular first", "tickformat": ",~f"},
        yaxis=log_axis(events.capitalize(), points[-1]["rating_count"], points[0]["rating_count"]),
    )
    note = (
        f"The top {head / overview.rated_items:.0%} of items, in the darker shade, have"
        f" {percent(in_head[-1]['rating_share'])} of all {events}."
    )
    return Chart("The long tail", note, figure)


def mean_by_count(source: Source) -> Chart | None:
    overview = source.overview
    if not overview.values_differ:
        return None
    cells = source.records("mean_by_count", logarithmic=overview.implicit)
    counts = [cell["rating_count"] for cell in cells]
    means = [round(cell["rating_mean"], 6) or cell["rating_mean"] for cell in cells]
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": counts,
        "y": means,
        "marker": {
            "size": 6,
            "opacity": 0.85,
            "color": [round(math.log(cell["items"]), 2) for cell in cells],
            "cmin": 0,
            "cmax": max(2, math.log(cells[-1]["items"])),
            "colorscale": [[0, "#9db6ef"], [0.5, BLUE], [1, "#101f52"]],
        },
        "hovertext": [
            f"{label(cell['title'], 60)}<br>{_standing(cell, overview)}"
            + (f"<br>and {cell['items'] - 1:,} more close by" if cell["items"] > 1 else "")
            for cell in cells
        ],
    }
    mean = f"Mean {overview.value}"
    figure = plot(
        dots,
        xaxis=log_axis(overview.events.capitalize(), min(counts), max(counts)),
        yaxis=log_axis(mean, min(means), max(means)) if overview.implicit else {"title": mean},
    )
    return Chart(f"{mean} against popularity", "A darker dot stands for more items.", figure)


def most_rated(source: Source) -> Chart | None:
    overview = source.overview
    if not overview.ratings:
        return None
    bars = [
        Bar(
            item["title"],
            item["rating_count"],
            f"{item['rating_count']:,}",
            _standing(item, overview),
        )
        for item in source.records("most_rated", n=_LISTED)
    ]
    title = "Most popular" if overview.implicit else "Most rated"
    return Chart(title, "By number of users.", ranking(bars))


def best_rated(source: Source) -> Chart | None:
    overview = source.overview
    if not overview.values_differ:
        return None
    items = source.records("best_rated", n=_LISTED)
    low = 0 if overview.implicit else min(overview.scale_low or 0, overview.lowest)
    bars = [
        Bar(
            item["title"],
            item["rating_mean"] - low,
            number(item["rating_mean"]),
            _standing(item, overview),
        )
        for item in items
    ]
    bar = counted(items[0]["min_ratings"], overview.events)
    note = f"By mean {overview.value}, among items with at least {bar}."
    if overview.implicit:
        return Chart("Most returned to", note, ranking(bars))
    return Chart("Best rated", note, ranking(bars, longest=overview.highest - low))


def _standing(item: Record, overview: Overview) -> str:
    return f"{counted(item['rating_count'], overview.events)}, mean {number(item['rating_mean'])}"
