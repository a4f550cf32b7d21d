"""What the jobs did."""

from recdb.jobs.report.drawing import PALE_BLUE, PALE_ORANGE, Bar, Chart, one_line, ranking
from recdb.jobs.report.source import Record, Source

_LISTED = 12
_GONE_WRONG = ("partial", "refused", "failed")
_WITHHELD = "`recdb status` has the details."


def refresh_history(source: Source) -> Chart | None:
    runs = source.status.runs
    if not any(run["job"] in ("refresh", "train") for run in runs):
        return None
    bars = [_timed(_named(run), run) for run in runs[:_LISTED]]
    return Chart("Latest jobs", "How long each took, newest first. Times are UTC.", ranking(bars))


def refresh_steps(source: Source) -> Chart | None:
    refreshes = (run for run in source.status.runs if run["job"] == "refresh" and run["steps"])
    if (run := next(refreshes, None)) is None:
        return None
    slowest = sorted(run["steps"], key=lambda step: step["seconds"], reverse=True)
    bars = [_timed(_step_name(step), step) for step in slowest[:_LISTED]]
    note = f"Its steps, slowest first. It began at {run['started_at']:%Y-%m-%d %H:%M}."
    return Chart("Latest refresh", note, ranking(bars))


def problems(source: Source) -> list[tuple[str, str]]:
    """What went wrong in the jobs shown. Messages of loads and queries may quote users' rows."""
    found = []
    for run in source.status.runs[:_LISTED]:
        steps = [step for step in run["steps"] or () if step["status"] in _GONE_WRONG]
        messages = [
            f"{_step_name(step)} {step['status']}: "
            + (_WITHHELD if _is_load(step) else step["message"] or _message(run))
            for step in steps
        ]
        if run["status"] == "failed" and not steps:
            messages.append(_message(run))
        found += [(_named(run), one_line(message, 400)) for message in messages]
    return found[:_LISTED]


def _message(run: Record) -> str:
    return str(run["message"]) if run["job"] in ("train", "refresh") else _WITHHELD


def _timed(name: str, work: Record) -> Bar:
    status, seconds = work["status"], work["seconds"]
    return Bar(
        name if status == "ok" else f"{name} ({status})",
        seconds,
        f"{seconds:,.{2 if seconds < 10 else 0}f} s",
        color=PALE_ORANGE if status in _GONE_WRONG else PALE_BLUE,
    )


def _named(run: Record) -> str:
    return f"{run['started_at']:%Y-%m-%d %H:%M} · {run['job']}"


def _is_load(step: Record) -> bool:
    return bool(step["step"].split()[0] == "load")


def _step_name(step: Record) -> str:
    """A watched file may be named after its user."""
    return "load" if _is_load(step) else step["step"]
