"""Find the files behind a path: in a folder, in a zip, under gzip."""

import errno
import gzip
import lzma
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from uuid import uuid4

from recdb.errors import RecdbError, StorageError
from recdb.formats.limits import check_unpacked_size

_DATA_SUFFIXES = {
    *("", ".csv", ".tsv", ".tab", ".psv", ".txt", ".dat", ".data", ".item", ".user", ".gz"),
    *(".parquet", ".pq", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm", ".xls", ".ods"),
}
_ARCHIVES = {".zip": "a zip is loaded only by its own name"} | dict.fromkeys(
    (".bz2", ".xz", ".zst", ".7z", ".rar", ".tar", ".tgz"), "unpack it first"
)
# Documents, and the parts of MovieLens and Last.fm releases that are not ratings or items.
_NOT_DATA = re.compile(r"readme|licen[cs]e|checksums|genome-|user_friends|user_tagged", re.I)
_UNREADABLE = (
    *(OSError, EOFError, NotImplementedError, UnicodeError),
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
)
_HIDDEN = (".", "__MACOSX", "~$")


@dataclass(frozen=True)
class Source:
    name: str
    path: Path
    """Where its plain bytes are."""
    named: bool = True
    """Whether the user named this very file, and not just its folder or archive."""


def find_sources(path: Path, scratch: Path, notes: list[str]) -> list[Source]:
    name = printable(path.name or str(path))
    if not path.exists():
        raise RecdbError(f"There is no file or folder at {printable(str(path))}.")
    with reading(name):
        if path.is_dir():
            files = {
                PurePosixPath(file.relative_to(path)): file
                for depth in ("*", "*/*")
                for file in path.glob(depth)
                if file.is_file()
            }
            chosen = _data_files(name, list(files), notes)
            sources = [Source(printable(str(file)), files[file], named=False) for file in chosen]
        elif not path.is_file():
            # A pipe can be read only once.
            sources = [Source(name, scratch_file(scratch))]
            with path.open("rb") as pipe, sources[0].path.open("wb") as copy:
                shutil.copyfileobj(pipe, copy)
        elif starts_with(path, b"PK") and zipfile.is_zipfile(path) and not is_workbook(path):
            sources = _unzip(name, path, scratch, notes)
        else:
            sources = [Source(name, path)]
    return [_without_gzip(source, scratch) for source in sources]


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Explain the failures of the disk and of archives."""
    try:
        yield
    except _UNREADABLE as error:
        reason = getattr(error, "strerror", None) or error
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise StorageError(f"There is no room on the disk to unpack {name}.") from error
        raise RecdbError(f"{name} cannot be read: {reason}.") from error


def printable(name: str) -> str:
    return name.encode(errors="replace").decode()


def scratch_file(scratch: Path) -> Path:
    """Never named after what is in an archive, so that nothing can unpack elsewhere."""
    return scratch / uuid4().hex


def starts_with(path: Path, signature: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(signature)) == signature


def is_workbook(path: Path) -> bool:
    if not starts_with(path, b"PK\x03\x04"):
        return False
    with zipfile.ZipFile(path) as archive:
        return "xl/workbook.xml" in archive.namelist()


def _data_files(name: str, files: list[PurePosixPath], notes: list[str]) -> list[PurePosixPath]:
    """Those nearest the top, which must lie in one folder: two folders may be two data sets."""
    for file in files:
        if why := _ARCHIVES.get(file.suffix.lower()):
            notes.append(f"Skipped {printable(file.name)}: {why}.")
    files = [
        file
        for file in sorted(files)
        if file.suffix.lower() in _DATA_SUFFIXES
        and not _NOT_DATA.match(file.name)
        and not any(part.startswith(_HIDDEN) and part != ".." for part in file.parts)
    ]
    if not files:
        raise RecdbError(" ".join([f"{name} holds no data files.", *notes[-1:]]))
    top = min(len(file.parts) for file in files)
    for deeper in sorted({str(file.parent) for file in files if len(file.parts) > top}):
        notes.append(f"Skipped the folder {printable(deeper)}: name it to load it.")
    files = [file for file in files if len(file.parts) == top]
    if len(folders := sorted({str(file.parent) for file in files})) > 1:
        raise RecdbError(
            f"{name} holds several folders of data ({printable(', '.join(folders))})."
            " Name the ones to load."
        )
    # The Movies Dataset's ratings_small.csv numbers its users differently from its ratings.csv.
    names = {file.name for file in files}
    samples = [f for f in files if "_small." in f.name and f.name.replace("_small.", ".") in names]
    notes += [f"Skipped {printable(file.name)}: the full file is beside it." for file in samples]
    return [file for file in files if file not in samples]


def _unzip(name: str, path: Path, scratch: Path, notes: list[str]) -> list[Source]:
    with zipfile.ZipFile(path) as archive:
        files = (m for m in archive.infolist() if m.filename and not m.is_dir())
        members = {PurePosixPath(member.filename): member for member in files}
        chosen = {file.name: members[file] for file in _data_files(name, list(members), notes)}
        # zipfile never yields more than a member declares.
        check_unpacked_size(name, path.stat().st_size, sum(m.file_size for m in chosen.values()))
        sources = []
        for file, member in chosen.items():
            if member.header_offset < 0:
                raise zipfile.BadZipFile("its directory is damaged")
            if member.flag_bits & 1:
                raise RecdbError(f"{name} is encrypted. Unpack it yourself and load the files.")
            source = Source(f"{name}/{file}", scratch_file(scratch), named=len(chosen) == 1)
            with archive.open(member) as packed, source.path.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
            sources.append(source)
    return sources


def _without_gzip(source: Source, scratch: Path) -> Source:
    with reading(source.name):
        if not starts_with(source.path, b"\x1f\x8b"):
            return source
        plain, packed_bytes = scratch_file(scratch), source.path.stat().st_size
        with gzip.open(source.path) as packed, plain.open("wb") as unpacked:
            while chunk := packed.read(1 << 22):
                check_unpacked_size(source.name, packed_bytes, unpacked.tell() + len(chunk))
                unpacked.write(chunk)
    return replace(source, path=plain)
