"""How a database is doing: what ran, what is stale, and what waits."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from recdb.store.inbox import utc_now
from recdb.store.site import Site


@dataclass(frozen=True)
class Status:
    ratings: int
    users: int
    items: int
    waiting: int
    """Ratings and removals in the inbox."""

    models: list[dict[str, Any]] = field(repr=False)
    runs: list[dict[str, Any]] = field(repr=False)
    """Newest first, with those that the `runs` relation does not have yet."""

    @property
    def up_to_date_at(self) -> datetime | None:
        """When every model last matched the data, in UTC; None if they never have."""
        refreshes = [
            run["started_at"]
            for run in self.runs
            if run["job"] == "refresh" and run["status"] in ("ok", "unchanged")
        ]
        fits = [model["fitted_at"] for model in self.models if model["state"] != "held"]
        oldest_fit = [min(fits)] if fits and all(fits) else []
        return max(refreshes + oldest_fit, default=None)

    @property
    def age(self) -> timedelta | None:
        return None if self.up_to_date_at is None else utc_now() - self.up_to_date_at


def status(site: Site) -> Status:
    unpublished = [
        run | {"started_at": datetime.fromisoformat(run["started_at"])} for run in site.inbox.runs()
    ]
    with site.with_waiting() as (snapshot, waiting):
        runs = {run["run_id"]: run for run in unpublished + snapshot.rows("status/runs").dicts()}
        return Status(
            **snapshot.row("status/counts"),
            waiting=len(waiting),
            models=snapshot.rows("status/models").dicts(),
            runs=sorted(runs.values(), key=lambda run: run["started_at"], reverse=True),
        )
