"""A run's own folder inside the staging folder. It holds private ratings, so it never stays."""

import logging
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from recdb.errors import RecdbError

_OF_A_RUN = re.compile(r"(recdb-[0-9a-f]{32})(\.lock|\.ended)?")
_OWNER, _GROUP = 0o700, 0o2070


def checked_staging(staging: str | os.PathLike[str]) -> Path:
    if re.match(r"\w+://", os.fspath(staging)):
        raise RecdbError(
            f"--staging takes a mounted folder, such as an NFS share, and {staging} is a URL."
        )
    folder = Path(staging).expanduser().absolute()
    # Making it would hide a share that is not mounted.
    if not folder.is_dir():
        raise RecdbError(f"The staging folder {folder} does not exist.")
    if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
        raise RecdbError(f"You have no permission to write in the staging folder {folder}.")
    return folder


@contextmanager
def run_folder(staging: Path, private: bool) -> Iterator[Path]:
    """Unless `private`, the staging folder's group gets in too, as executors may need to."""
    folder = staging / f"recdb-{uuid.uuid4().hex}"
    # The lock falls with this process, which is how a later run tells that it was killed.
    with FileLock(folder.with_suffix(".lock")):
        try:
            folder.mkdir(mode=_OWNER)
            if not private:
                folder.chmod(_OWNER | staging.stat().st_mode & _GROUP)
            yield folder
        finally:
            _remove(folder)


def clear_abandoned(staging: Path) -> None:
    """Remove what killed runs left. Runs that are alive, and other users', keep their folders."""
    names = {found[1] for path in staging.iterdir() if (found := _OF_A_RUN.fullmatch(path.name))}
    for folder in (staging / name for name in names):
        with suppress(OSError), FileLock(folder.with_suffix(".lock"), blocking=False):
            _remove(folder)


def _remove(folder: Path) -> None:
    ended = folder.with_suffix(".ended")
    shutil.rmtree(ended, ignore_errors=True)
    # Renamed first, so that a task which is still running cannot read half of it, or add to it.
    with suppress(OSError):
        folder.rename(ended)
    shutil.rmtree(ended, ignore_errors=True)
    for left in filter(Path.exists, (folder, ended)):
        logging.getLogger("recdb").warning("Could not remove the staged ratings in %s.", left)
    folder.with_suffix(".lock").unlink(missing_ok=True)
