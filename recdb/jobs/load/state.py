"""What a load must know of the database."""

from dataclasses import dataclass

from recdb.store.session import Session


@dataclass(frozen=True)
class State:
    implicit: bool
    scale_low: float | None
    scale_high: float | None
    tmdb_ids: bool
    has_items: bool
    has_ratings: bool
    has_removals: bool
    has_tags: bool

    @classmethod
    def of(cls, draft: Session) -> "State":
        return cls(**draft.row("ingest/state"))

    @property
    def scale(self) -> tuple[float, float] | None:
        if self.scale_low is None or self.scale_high is None:
            return None
        return self.scale_low, self.scale_high
