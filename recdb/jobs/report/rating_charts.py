"""What was rated how, when, and by how active a user."""

from datetime import timedelta

from recdb.jobs.report.drawing import (
    BLUE,
    ORANGE,
    Chart,
    count_axis,
    log_axis,
    number,
    percent,
    plot,
)
from recdb.jobs.report.histograms import histogram
from recdb.jobs.report.source import Source
from recdb.wording import counted

_MOST_SINGLE_BARS = 25
# Each unit of time, with the longest span that it is used for and how its periods are named.
_UNITS = (
    ("hour", timedelta(days=4), "in the hour from %H:00 UTC on %Y-%m-%d"),
    ("day", timedelta(days=120), "on %Y-%m-%d"),
    ("week", timedelta(days=3 * 365), "in the week of %Y-%m-%d"),
    ("month", timedelta(days=30 * 365), "in %B %Y"),
    ("year", timedelta.max, "in %Y"),
)


def ratings(source: Source) -> Chart | None:
    overview = source.overview
    if not overview.ratings or (overview.implicit and not overview.values_differ):
        return None
    title, events = f"{overview.value.capitalize()}s given", overview.events
    if overview.distinct_values > _MOST_SINGLE_BARS or overview.implicit:
        note = f"From {overview.lowest:,g} to {overview.highest:,g}"
        figure = histogram(source, "rating", overview.value.capitalize(), events)
        return Chart(title, f"{note}, with a mean of {number(overview.mean)}.", figure)
    values, amounts = zip(*source.snapshot.rows("report/rating_counts").values, strict=True)
    shares = [percent(amount / overview.ratings) for amount in amounts]
    bars = {
        "type": "bar",
        "x": values,
        "y": amounts,
        "marker": {"color": BLUE, "cornerradius": 3},
        "hovertext": [
            f"{value:g}: {counted(amount, events)}, {share}"
            for value, amount, share in zip(values, amounts, shares, strict=True)
        ],
    }
    figure = plot(
        bars,
        xaxis={"title": "Rating", "tickvals": values if len(values) <= 11 else None},
        yaxis=count_axis("Ratings", max(amounts)),
    )
    usual = amounts.index(max(amounts))
    return Chart(title, f"The most common is {values[usual]:g}, at {shares[usual]}.", figure)


def ratings_per_user(source: Source) -> Chart | None:
    steps, events = source.records("user_activity"), source.overview.events
    if not steps:
        return None
    counts = [step["most"] for step in steps]
    lines = [
        {
            "type": "scatter",
            "mode": "lines" if len(steps) > 10 else "lines+markers",
            "name": name,
            "x": counts,
            "y": [step[share] for step in steps],
            "line": {"color": color, "width": 2.5, "shape": "hv"},
            "hovertext": [
                f"{percent(step['user_share'])} of users have at most {step['most']:,}."
                f"<br>They gave {percent(step['rating_share'])} of all {events}."
                for step in steps
            ],
        }
        for name, share, color in (
            ("Users", "user_share", BLUE),
            (f"Their {events}", "rating_share", ORANGE),
        )
    ]
    figure = plot(
        *lines,
        xaxis=log_axis(f"{events.capitalize()} per user, at most", counts[0], counts[-1]),
        yaxis={"title": "Cumulative share", "tickformat": ".0%", "range": [0, 1.04]},
        margin={"l": 4, "r": 8, "t": 32, "b": 4},
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    )
    note = f"The median user has {steps[0]['median']:,}, and the most active {counts[-1]:,}."
    return Chart(f"{events.capitalize()} per user", note, figure)


def ratings_over_time(source: Source) -> Chart | None:
    overview = source.overview
    if overview.earliest == overview.latest:
        return None
    span = overview.latest - overview.earliest
    unit, spelling = next((unit, named) for unit, longest, named in _UNITS if span <= longest)
    periods, events = source.records("over_time", unit=unit), overview.events
    bars = {
        "type": "bar",
        "x": [period["start"] for period in periods],
        "y": [period["amount"] for period in periods],
        "width": [0.86 * period["milliseconds"] for period in periods],
        "offset": 0,
        "marker": {"color": BLUE},
        "hovertext": [
            f"{counted(period['amount'], events)}<br>{period['start']:{spelling}}"
            for period in periods
        ],
    }
    peak = max(periods, key=lambda period: period["amount"])
    note = f"The peak is {peak['amount']:,}, {peak['start']:{spelling}}."
    if untimed := overview.ratings - overview.timed:
        note += f" Not shown: {counted(untimed, events)} without a time."
    yaxis = count_axis(f"{events.capitalize()} per {unit}", peak["amount"])
    figure = plot(bars, height=230, xaxis={"type": "date"}, yaxis=yaxis, hovermode="x")
    return Chart(f"{events.capitalize()} over time", note, figure, wide=True)
