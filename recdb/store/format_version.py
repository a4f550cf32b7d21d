"""Which stored format a file has. Readers ask this, so it does not import Alembic."""

from importlib.resources import files
from pathlib import Path

from recdb.errors import RecdbError
from recdb.store.session import Session


class OlderFormatError(RecdbError):
    """The file is not in the present format yet. Any job brings it there."""


def known_formats() -> list[str]:
    """Oldest first. A migration's file name starts with its revision."""
    migrations = files("recdb_migrations").joinpath("versions").iterdir()
    return sorted(file.name.partition("_")[0] for file in migrations if file.name.endswith(".py"))


def stored_format(session: Session, path: Path) -> str | None:
    """None for a DuckDB file that recdb has never written."""
    if not session.value("store/has_format"):
        return None
    stored: str = session.value("store/format")
    if stored not in known_formats():
        raise RecdbError(
            f"{path} was written by a newer recdb (format {stored}; this one reads up to"
            f" {known_formats()[-1]}). Upgrade recdb to open it."
        )
    return stored
