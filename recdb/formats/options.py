"""What a user can say about a file when its contents do not settle how to read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    """From recdb's name for a column to the file's, or to its position from 1."""
    separator: str | None = None
    header: bool | None = None
    sheet: str | None = None
    implicit: bool = False
