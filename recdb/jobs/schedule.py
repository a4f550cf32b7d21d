"""Run a job again and again, on APScheduler."""

import logging
import re
import threading
from collections.abc import Callable
from typing import Any, NoReturn

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger
from apscheduler.triggers.interval import IntervalTrigger

from recdb.errors import RecdbError
from recdb.jobs.run import Run
from recdb.units import duration

_log = logging.getLogger("recdb")
_DAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"]
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
}


def run_on_schedule(job: Callable[[], Run], every: str | None, cron: str | None) -> NoReturn:
    """Only an interrupt ends this. With `every`, the first run starts at once."""
    if (every is None) == (cron is None):
        raise RecdbError("A schedule takes either --every or --cron.")
    trigger = cron_trigger(cron) if cron is not None else _interval_trigger(str(every))

    # The scheduler only rings a bell. The runs stay in this thread, so they cannot overlap, and
    # a signal stops the one in progress.
    due = threading.Event()
    scheduler = BackgroundScheduler()
    ringing = scheduler.add_job(due.set, trigger, coalesce=True, misfire_grace_time=None)
    scheduler.start()
    try:
        if every is not None:
            due.set()
        elif ringing.next_run_time is None:
            raise RecdbError(f"--cron {cron!r} never comes due.")
        else:
            _log.info("The first run is at %s.", ringing.next_run_time)
        while True:
            due.wait()
            due.clear()
            _run_and_log(job)
    finally:
        scheduler.shutdown(wait=False)


def _run_and_log(job: Callable[[], Run]) -> None:
    try:
        for line in str(job()).splitlines():
            _log.info("%s", line)
    except RecdbError as error:
        _log.error("The run failed, and the schedule goes on. %s", error)
    except Exception:
        _log.exception("The run failed, and the schedule goes on.")


def _interval_trigger(every: str) -> Any:
    return IntervalTrigger(seconds=duration(every).total_seconds())


def cron_trigger(expression: str) -> Any:
    """Read it as cron does, in local time.

    APScheduler's own reader counts weekdays from Monday, and wants both the day of the month and
    the weekday to match, where cron is content with either.
    """
    try:
        minute, hour, day, month, weekday = _SHORTHANDS.get(expression, expression).split()
        times = {"minute": minute, "hour": hour, "month": month}
        days = {"day": day}, {"day_of_week": _weekday_names(weekday)}
        if day.startswith("*") or weekday.startswith("*"):
            return CronTrigger(**times, **days[0], **days[1])
        return OrTrigger([CronTrigger(**times, **either) for either in days])
    except ValueError as error:
        raise RecdbError(
            f"{expression!r} is not a cron expression such as '0 3 * * *' (minute, hour, day,"
            f" month, weekday): {error}"
        ) from None


def _weekday_names(field: str) -> str:
    numbered = re.sub("[a-z]+", lambda name: str(_DAYS.index(name[0])), field.lower())
    days: set[int] = set()
    for part in numbered.replace("*", "0-6").split(","):
        span, _, step = part.partition("/")
        first, _, last = span.partition("-")
        end = (int(last) or 7 * (int(first) > 0)) if last else 6 if step else int(first)
        if not 0 <= int(first) <= end <= 7:
            raise ValueError("weekdays go from 0 (Sunday) to 7 (Sunday again)")
        days.update(range(int(first), end + 1, int(step or 1)))
    return ",".join(sorted({_DAYS[day % 7] for day in days}))
