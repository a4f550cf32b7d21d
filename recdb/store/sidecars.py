"""The files that recdb keeps beside a database."""

import os
import stat
from contextlib import suppress
from pathlib import Path


def beside(database: Path, suffix: str) -> Path:
    return database.with_name(f"{database.name}.{suffix}")


def share_permissions(database: Path, other: Path) -> None:
    """Open `other` to just those who may open `database`, as far as this user can."""
    with suppress(FileNotFoundError, PermissionError):
        model = database.stat()
        other.chmod(stat.S_IMODE(model.st_mode))
        if hasattr(os, "chown"):
            # The group first: only root may give a file away, but any member may set its group.
            os.chown(other, -1, model.st_gid)
            os.chown(other, model.st_uid, -1)


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
