"""What the command's exit status means. Typer gives 2 for a mistake in the command line."""

from enum import IntEnum


class ExitCode(IntEnum):
    FAILED = 1
    PARTIAL = 3
    TOO_OLD = 4
    BUSY = 75
    INTERRUPTED = 130
