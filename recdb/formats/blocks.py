"""Go through a large text file's bytes on all threads."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from recdb.formats.limits import MAX_ROW_BYTES

_Result = TypeVar("_Result")

_BLOCK_BYTES = 1 << 22


def map_blocks(work: Callable[[bytes], _Result], path: Path, start: int = 0) -> list[_Result]:
    """The results for each block, in order. Only a line past the size limit is cut in two."""
    from recdb.kernels.threads import map_in_parallel

    def read(block: tuple[int, int]) -> _Result:
        with path.open("rb") as file:
            file.seek(block[0])
            return work(file.read(block[1] - block[0]))

    cuts, size = [start], path.stat().st_size
    with path.open("rb") as file:
        while cuts[-1] < size:
            file.seek(cuts[-1] + _BLOCK_BYTES)
            file.readline(MAX_ROW_BYTES)
            cuts.append(min(file.tell(), size))
    return map_in_parallel(read, pairwise(cuts))
