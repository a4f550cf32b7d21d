"""Show what a job is doing: a bar on a terminal, and plain log lines elsewhere."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from recdb.progress import Progress

_log = logging.getLogger("recdb")


@contextmanager
def shown_progress() -> Iterator[Progress]:
    handler = _ToStderr()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    _log.addHandler(handler)
    _log.setLevel(logging.INFO)
    with _bar() if sys.stderr.isatty() else _log_lines() as progress:
        yield progress


class _ToStderr(logging.Handler):
    """Looks `sys.stderr` up each time, because the bar redirects it to print above itself."""

    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr, flush=True)


@contextmanager
def _log_lines() -> Iterator[Progress]:
    latest = ""

    def report(step: str, done: float = 0, total: float | None = None) -> None:
        nonlocal latest
        if step and step != latest:
            _log.info("%s", step)
        latest = step

    yield report


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import console, progress

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description:<26}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
    )
    bar = progress.Progress(
        *columns, console=console.Console(stderr=True), transient=True, redirect_stdout=False
    )
    task = bar.add_task("", total=None)

    def report(step: str, done: float = 0, total: float | None = None) -> None:
        if not step:
            bar.stop()
            bar.reset(task)
            return
        bar.update(task, description=step, completed=done, total=total)
        bar.start()

    try:
        yield report
    finally:
        bar.stop()
