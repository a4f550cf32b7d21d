"""Write by rename.

DuckDB allows one writing process or many readers, never both. So a job works on a copy, the draft,
and renames it into place. Readers are never blocked and never see half a job.
"""

import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import Connection

from recdb.errors import RecdbError
from recdb.store.engine import Limits, attach_read_only, engine_on, new_instance
from recdb.store.locks import job_lock, writers_kept_out
from recdb.store.session import Session, literal
from recdb.store.sidecars import beside, share_permissions, sync


class Draft(Session):
    """A private copy of a database. Nothing done to it shows until `publish`."""

    def __init__(self, connection: Connection, live: Path, folder: Path) -> None:
        super().__init__(connection)
        self.live = live
        self.folder = folder
        """Scratch space on the database's own disk, removed with the draft."""
        self._file = folder / "draft"

    def begin(self) -> None:
        if self.live.exists():
            attach_read_only(self.duckdb, self.live, "source")
            if self._bytes_will_do():
                shutil.copyfile(self.live, self._file)
            else:
                self._rewrite_source()
        self._use_file()

    def scrub(self) -> None:
        """Start a fresh file, since deleted text stays in the bytes of the old one."""
        self.execute("use memory; detach recdb; detach database if exists source")
        attach_read_only(self.duckdb, self._file, "source")
        self._file = self.folder / "scrubbed"
        self._rewrite_source()
        self._use_file()

    def publish(self) -> None:
        # DETACH alone would hide a failed checkpoint, as on a full disk.
        self.execute("checkpoint recdb; use memory; detach recdb", step="publish")
        share_permissions(self.live, self._file)
        sync(self._file)
        if beside(self.live, "wal").exists():
            # A crashed client's log. Its rows are in the draft, and beside the new file it would
            # be replayed again. `_recover` finishes these steps if we die between them.
            self._file = self._file.replace(beside(self.live, "next"))
            sync(self.live.parent)
            beside(self.live, "wal").unlink()
        self._file.replace(self.live)
        sync(self.live.parent)

    def _bytes_will_do(self) -> bool:
        """That is ten times as quick as a rewrite, but would miss a crashed client's log."""
        # Elsewhere, closing the file would drop the only lock that keeps writers out.
        safe = sys.platform == "linux" and not beside(self.live, "wal").exists()
        return safe and bool(self.value("store/is_compact"))

    def _rewrite_source(self) -> None:
        if tables := [name for (name,) in self.rows("store/newer_types").values]:
            raise RecdbError(
                f"{', '.join(tables)} in {self.live} has a column type that DuckDB 1.4 clients"
                " cannot read (VARIANT or GEOMETRY). Cast it, or keep that table in another file."
            )
        self._attach("target")
        self.run("store/copy_database")
        self.execute("checkpoint target; detach target", step="copy")

    def _use_file(self) -> None:
        self._attach("recdb")
        self.execute("use recdb")

    def _attach(self, name: str) -> None:
        # DuckDB 1.4 and 1.5 cannot open a file in 2.0's own storage version.
        self.execute(f"attach {literal(self._file)} as {name} (storage_version 'v1.4.0')")


@contextmanager
def open_draft(live: Path, limits: Limits, wait_seconds: float) -> Iterator[Draft]:
    """A draft of `live`, which must be a resolved path, or of a new file if there is none."""
    if not live.parent.is_dir():
        raise RecdbError(f"The folder {live.parent} does not exist.")
    with ExitStack() as stack:
        stack.enter_context(job_lock(live, wait_seconds))
        _recover(live)
        if live.exists():
            stack.enter_context(writers_kept_out(live))
        folder = beside(live, "draft")
        folder.mkdir(mode=0o700)
        stack.callback(shutil.rmtree, folder)
        instance = stack.enter_context(new_instance(limits, folder / "spill"))
        engine = engine_on(lambda: instance)
        stack.callback(engine.dispose)
        draft = Draft(stack.enter_context(engine.connect()), live, folder)
        draft.begin()
        yield draft


def _recover(live: Path) -> None:
    """Clear up after a job that was killed."""
    shutil.rmtree(beside(live, "draft"), ignore_errors=True)
    finished = beside(live, "next")
    if not finished.exists():
        return
    superseded = live.exists() and live.stat().st_mtime_ns > finished.stat().st_mtime_ns
    if superseded or beside(live, "wal").exists():
        finished.unlink()
    else:
        finished.replace(live)
