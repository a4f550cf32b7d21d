"""Load the files that are dropped into a folder, once each."""

import hashlib
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from recdb.errors import RecdbError
from recdb.jobs.job import Job
from recdb.jobs.load import LoadRequest
from recdb.jobs.loading import load_in_step
from recdb.store.session import Session

_QUIET_SECONDS = 2
_UNFINISHED_PREFIXES = (".", "~", "tmp_")
_UNFINISHED_SUFFIXES = (".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload")


def settled_files(folder: Path) -> list[Path]:
    """The files that are fully written, oldest first."""
    if not folder.is_dir():
        raise RecdbError(f"The folder to watch, {folder}, does not exist.")
    first = _states(folder)
    youngest = max((modified for modified, _ in first.values()), default=0) / 1e9
    time.sleep(min(_QUIET_SECONDS, max(0, youngest + _QUIET_SECONDS - time.time())))
    being_written = _open_for_writing()
    settled = [
        (state, file)
        for file, state in _states(folder).items()
        if state == first.get(file) and str(file.resolve()) not in being_written
    ]
    return [file for _, file in sorted(settled)]


def new_arrivals(session: Session, files: Sequence[Path]) -> dict[Path, str]:
    """Those of the files that have not been taken, with their fingerprints."""
    if not files:
        return {}
    taken = set(session.rows("jobs/watched_files").column("fingerprint"))
    arrivals = {}
    for file in files:
        with suppress(FileNotFoundError):
            status = file.stat()
            # A digest, because a file may be named after a user who is later forgotten.
            facts = repr((file.name, status.st_size, status.st_mtime_ns, os.access(file, os.R_OK)))
            if (fingerprint := hashlib.sha256(facts.encode()).hexdigest()[:32]) not in taken:
                arrivals[file] = fingerprint
    return arrivals


def load_arrivals(job: Job, files: Sequence[Path]) -> None:
    """A bad file is reported once, and tried again when it changes."""
    for file, fingerprint in new_arrivals(job.draft, files).items():
        load_in_step(job, file.name, LoadRequest(paths=(file,)))
        job.draft.run("jobs/note_watched_file", fingerprint=fingerprint)
        job.changed = True


def _states(folder: Path) -> dict[Path, tuple[int, int]]:
    states = {}
    for file in folder.iterdir():
        name = file.name.lower()
        if name.startswith(_UNFINISHED_PREFIXES) or name.endswith(_UNFINISHED_SUFFIXES):
            continue
        with suppress(FileNotFoundError):
            if file.is_file() and (status := file.stat()).st_size:
                states[file] = status.st_mtime_ns, status.st_size
    return states


def _open_for_writing() -> set[str]:
    """A writer may pause for longer than the quiet time. Linux shows who still has a file open."""
    paths = set()
    for descriptors in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            for descriptor in (descriptors / "fd").iterdir():
                with suppress(OSError):
                    if descriptor.lstat().st_mode & 0o200:
                        paths.add(os.fspath(descriptor.readlink()))
    return paths
