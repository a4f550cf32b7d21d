"""Write a user's file so that it appears whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from recdb.errors import RecdbError
from recdb.store.sidecars import share_permissions


@contextmanager
def written_aside(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` if the block ends well."""
    target = path.expanduser().resolve()
    if not target.parent.is_dir():
        raise RecdbError(f"The folder {path.parent} does not exist.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".recdb-") as folder:
            aside = Path(folder, "output")
            yield aside
            share_permissions(target, aside)
            aside.replace(target)
    except OSError as error:
        raise RecdbError(f"Cannot write {path}: {error.strerror}.") from error
