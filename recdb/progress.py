"""How jobs tell a caller what they are doing."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, step: str, done: float = 0, total: float | None = None) -> None:
        """`step` is under way, and `done` of the job's `total` is behind it.

        An empty step says that the job has ended.
        """


def silent(step: str, done: float = 0, total: float | None = None) -> None:
    """Report nothing."""
