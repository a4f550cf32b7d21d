"""What the figures are drawn from."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from recdb.questions.status import Status
from recdb.store.reading import Snapshot

if TYPE_CHECKING:
    from pandas import DataFrame

Record = dict[str, Any]


@dataclass(frozen=True)
class Overview:
    """The row of sql/report/overview.sql. Without ratings or times, their ranges are None."""

    implicit: bool
    scale_low: float
    scale_high: float
    users: int
    raters: int
    items: int
    rated_items: int
    ratings: int
    lowest: float
    highest: float
    mean: float
    distinct_values: int
    timed: int
    earliest: datetime
    latest: datetime

    @property
    def values_differ(self) -> bool:
        """False for plain clicks, whose histogram and means would say nothing."""
        return self.lowest != self.highest

    @property
    def events(self) -> str:
        return "interactions" if self.implicit else "ratings"

    @property
    def value(self) -> str:
        return "count" if self.implicit else "rating"


@dataclass(frozen=True)
class Source:
    snapshot: Snapshot
    status: Status
    evaluation: "DataFrame | None"

    @property
    def overview(self) -> Overview:
        return Overview(**self.snapshot.fact("report/overview"))

    def records(self, query: str, **parameters: object) -> list[Record]:
        return self.snapshot.rows(f"report/{query}", **parameters).dicts()
