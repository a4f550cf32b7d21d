"""How large an input may be. Real files are far smaller: TMDB's longest row has 77 kB."""

from recdb.errors import RecdbError

MAX_ROW_BYTES = 2_000_000
MAX_COLUMNS = 2_000
MAX_UNPACKED_BYTES = 16 * 10**9

# Rating files shrink about fivefold. Small archives are harmless whatever their ratio.
MAX_PACKING_RATIO = 200
ALWAYS_UNPACKED_BYTES = 100 * 10**6


def check_unpacked_size(name: str, packed_bytes: int, unpacked_bytes: int) -> None:
    allowed = min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, MAX_PACKING_RATIO * packed_bytes))
    if unpacked_bytes > allowed:
        raise RecdbError(
            f"{name} unpacks to more than {allowed // 10**6:,} MB, the limit for an archive of its"
            " size. If you trust it, unpack it yourself and load what is inside."
        )


def row_too_long(place: str) -> RecdbError:
    return RecdbError(
        f"{place}: a row or cell is longer than the limit of {MAX_ROW_BYTES // 10**6} MB."
        " Shorten it, or leave that column out."
    )
