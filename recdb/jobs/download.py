"""Fetch MovieLens releases from GroupLens."""

import re
import tempfile
from pathlib import Path

import pooch

from recdb.errors import RecdbError, unknown
from recdb.progress import Progress

_GROUPLENS = "https://files.grouplens.org/datasets/movielens"
RELEASES = (
    "ml-100k",
    "ml-1m",
    "ml-10m",
    "ml-20m",
    "ml-25m",
    "ml-32m",
    "ml-latest-small",
    "ml-latest",
)
LICENCE_NOTICE = """\
MovieLens belongs to GroupLens Research, University of Minnesota. It is for research: commercial
use needs their permission, and some releases may not be redistributed. The README in the archive
has the terms. Cite Harper and Konstan 2015, "The MovieLens Datasets: History and Context"."""


class _Bar:
    """What pooch expects of a progress bar."""

    def __init__(self, step: str, progress: Progress) -> None:
        self.total = self._done = 0
        self._step, self._progress = step, progress

    def update(self, amount: int) -> None:
        self._done += amount
        self._progress(self._step, self._done, self.total or None)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass


def download(name: str, folder: Path, mirror: str | None, progress: Progress) -> Path:
    """The archive's path. One that is there already, and whole, is not fetched again."""
    if name not in RELEASES:
        raise unknown("release", name, RELEASES)
    url = f"{(mirror or _GROUPLENS).rstrip('/')}/{name}.zip"
    downloader = pooch.HTTPDownloader(_Bar(f"downloading {name}", progress), chunk_size=1 << 18)
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, _checksum(url), f"{name}.zip", folder, downloader=downloader)
    except ValueError as error:
        raise RecdbError(f"{url} does not match its checksum, and was not kept.") from error
    except OSError as error:
        raise RecdbError(f"Cannot download {url} to {folder}: {error}") from error
    return folder / f"{name}.zip"


def _checksum(url: str) -> str:
    """GroupLens publishes one beside each archive, and renews it when a `latest` one changes."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "checksum")
        pooch.HTTPDownloader()(f"{url}.md5", file, None)
        found = re.search(rb"\b[0-9a-f]{32}\b", file.read_bytes())
    if found is None:
        raise RecdbError(f"{url}.md5 holds no checksum.")
    return f"md5:{found[0].decode()}"
