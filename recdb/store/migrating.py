"""Bring a draft's stored tables up to the present format."""

from importlib.resources import files
from pathlib import Path
from threading import Lock

from recdb.store.format_version import known_formats, stored_format
from recdb.store.session import Session, explained

_alembic = Lock()
"""It keeps its state in a module, and threads may migrate different files at once."""


def migrate(draft: Session, path: Path) -> bool:
    """Whether there was anything to do."""
    if stored_format(draft, path) == known_formats()[-1]:
        return False

    # Most jobs have nothing to migrate, and Alembic takes a while to import.
    from alembic import command
    from alembic.config import Config
    from alembic.ddl.impl import DefaultImpl

    class DuckDBImpl(DefaultImpl):
        """Defining this registers it with Alembic."""

        __dialect__ = "duckdb"

    config = Config(attributes={"connection": draft.connection})
    config.set_main_option("script_location", str(files("recdb_migrations")).replace("%", "%%"))
    draft.run("store/create_schema")
    with _alembic, explained("migrate"):
        command.upgrade(config, "head")
    return True
