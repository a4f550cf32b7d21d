"""What a load did."""

from dataclasses import dataclass, field

from recdb.wording import ShownAsText, counted, printable

_SHOWN_ROWS = 5
_SHOWN_CHARACTERS = 100


@dataclass(frozen=True, slots=True)
class RejectedRow:
    file: str
    line: int
    text: str
    reason: str
    user_id: str | None = field(default=None, repr=False)
    digest: str = field(default="", repr=False)

    def __str__(self) -> str:
        text = self.text[:_SHOWN_CHARACTERS] + "…" * (len(self.text) > _SHOWN_CHARACTERS)
        return printable(f"{self.file}, line {self.line}: {self.reason}: {text}")


@dataclass
class LoadSummary(ShownAsText):
    added: int = 0
    """Ratings of a user and item that had none."""
    updated: int = 0
    unchanged: int = 0
    outdated: int = 0
    """Ratings older than the stored one, or than its removal."""
    repeats: int = 0
    """Rows of this load that gave way to another for the same pair or id, or were added to it."""
    rejected: int = 0
    users: int = 0
    """New users."""
    items: int = 0
    """New items."""
    described: int = 0
    """Items and users whose title or other details are new or different."""
    tags: int = 0
    scale: tuple[float, float] | None = None
    first_rejected: list[RejectedRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    changed: bool = False
    """Whether anything stored is different."""

    @property
    def headline(self) -> str:
        """The counts alone. Unlike the rejected rows they name nobody, so they may be logged."""
        new = _counted(rating=self.added, user=self.users, item=self.items, tag=self.tags)
        sentences = [f"Added {new}."] if new else []
        if self.updated:
            sentences.append(f"Updated {_counted(rating=self.updated)}.")
        if self.described:
            sentences.append(f"Stored {_counted(description=self.described)}.")
        sentences = sentences or ["Nothing new."]
        if self.unchanged:
            sentences.append(f"Had {_counted(rating=self.unchanged)} already.")
        if self.outdated:
            sentences.append(
                f"Left out {_counted(rating=self.outdated)} older than what is stored."
            )
        if self.repeats:
            sentences.append(f"Merged {_counted(repeat=self.repeats)}.")
        if self.rejected:
            sentences.append(f"Set {_counted(row=self.rejected)} aside in rejected_rows.")
        return " ".join(sentences)

    def reject(self, rows: list[RejectedRow]) -> None:
        self.rejected = len(rows)
        self.first_rejected = rows[:_SHOWN_ROWS]

    def __str__(self) -> str:
        rows = [f"  {row}" for row in self.first_rejected]
        return "\n".join([self.headline, *rows, *map(printable, self.notes)])


def _counted(**counts: int) -> str:
    parts = [counted(count, f"{noun}s") for noun, count in counts.items() if count]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
