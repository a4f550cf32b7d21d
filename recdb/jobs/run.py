"""The record of one job, as the `runs` relation keeps it."""

import uuid
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from recdb.store.inbox import utc_now
from recdb.wording import ShownAsText


@dataclass
class Step:
    step: str
    status: str = "ok"
    """ok, skipped (the data cannot feed the model), refused (by the gate) or failed."""

    seconds: float = 0
    engine: str = "local"
    message: str | None = None

    @property
    def went_wrong(self) -> bool:
        return self.status in ("refused", "failed")

    def __str__(self) -> str:
        outcome = f"{self.seconds:.2f} s" if self.status == "ok" else self.status
        place = "" if self.engine == "local" else f" on {self.engine}"
        return f"{self.step}: {outcome}{place}" + (f". {self.message}" if self.message else "")


@dataclass
class Run(ShownAsText):
    job: str
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    status: str = "running"
    """ok; unchanged if there was no work; partial if a step went wrong; or failed."""

    started_at: datetime = field(default_factory=utc_now)
    seconds: float = 0
    message: str | None = None
    steps: list[Step] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return self.status in ("ok", "unchanged")

    def end(self, status: str, message: str | None = None) -> None:
        problems = [str(step) for step in self.steps if step.went_wrong]
        self.status = "partial" if problems and status != "failed" else status
        self.message = message or " ".join(problems) or None
        self.seconds = (utc_now() - self.started_at).total_seconds()

    def record(self) -> dict[str, Any]:
        return asdict(self) | {"started_at": self.started_at.isoformat()}

    def __str__(self) -> str:
        ending = {
            "ok": f"Published in {self.seconds:.1f} s.",
            "unchanged": "Nothing has changed, so there was nothing to do.",
            "partial": "Everything else is up to date.",
        }
        return "\n".join([*map(str, self.steps), ending.get(self.status, self.message or "")])
