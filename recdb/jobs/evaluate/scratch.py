"""Private databases that last as long as an evaluation."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Engine

from recdb.errors import machine_failures
from recdb.kernels.threads import limit_threads
from recdb.store.engine import engine_on, new_instance
from recdb.store.installing import install_helpers
from recdb.store.migrating import migrate
from recdb.store.publishing import Draft
from recdb.store.session import Session
from recdb.store.site import Site


class Scratch:
    """One DuckDB instance, so one memory limit. What does not fit spills into `folder`."""

    def __init__(self, site: Site, engine: Engine, folder: Path) -> None:
        self.site = site
        self._engine = engine
        self._folder = folder
        self._numbers = count()
        # Made first and copied from then on: Alembic mistakes another database's tables for these.
        with self.session() as session:
            session.execute("attach ':memory:' as blank; use blank")
            migrate(session, site.path)

    @contextmanager
    def session(self) -> Iterator[Session]:
        """A connection with temporary tables of its own."""
        with self._engine.connect() as connection:
            try:
                yield Session(connection)
            finally:
                connection.invalidate()

    @contextmanager
    def database(self) -> Iterator[Draft]:
        """An empty recdb database that is never published."""
        name = f"scratch_{next(self._numbers)}"
        with self.session() as session:
            draft = Draft(session.connection, self._folder / name, self._folder)
            draft.execute(f"attach ':memory:' as {name}; copy from database blank to {name}")
            draft.execute(f"use {name}")
            install_helpers(draft)
            yield draft
            draft.execute(f"use memory; detach {name}")


@contextmanager
def open_scratch(site: Site) -> Iterator[Scratch]:
    """It lies in the temporary folder, since the database's own may be read-only."""
    try:
        with (
            machine_failures(f"evaluate {site.path}"),
            TemporaryDirectory(prefix="recdb-evaluate-") as folder,
            new_instance(site.limits, Path(folder, "spill")) as instance,
            limit_threads(site.limits.threads),
        ):
            engine = engine_on(instance.cursor)
            try:
                yield Scratch(site, engine, Path(folder))
            finally:
                engine.dispose()
    finally:
        site.progress("")
