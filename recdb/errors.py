"""The failures that recdb expects."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class RecdbError(Exception):
    """An expected failure, with a message that names the cause and what to do about it."""


class BusyError(RecdbError):
    """Another job or client holds the file. Trying again later may work."""


class StorageError(RecdbError):
    """The disk or the memory gave out, so the job cannot go on."""


class UnsuitableDataError(RecdbError):
    """The data cannot feed a model, as when `trending` finds no timestamps."""


def unknown(kind: str, name: object, choices: Iterable[str]) -> RecdbError:
    """The error for a name that is not among `choices`."""
    return RecdbError(f"Unknown {kind} {name!r}. Choose from: {', '.join(choices) or '(none)'}.")


@contextmanager
def machine_failures(action: str) -> Iterator[None]:
    """Explain what the operating system refuses during `action`, such as "load a.duckdb"."""
    try:
        yield
    except OSError as error:
        raise RecdbError(f"Cannot {action}: {error}.") from error
    except MemoryError as error:
        raise RecdbError(f"Too little memory to {action}.") from error
