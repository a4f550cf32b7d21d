"""Find the columns of a text file that DuckDB may parse straight into numbers.

That takes half the time of casting text, but DuckDB would take 007 for 7, and 3.5 or 4e0 for 4. So
every line of the file must first prove to hold nothing of the kind.
"""

import re
from pathlib import Path

from recdb.formats.blocks import map_blocks
from recdb.formats.grid import NumberTypes
from recdb.formats.layout import Layout
from recdb.formats.limits import MAX_ROW_BYTES

_SPELLINGS = {
    "BIGINT": "(?:0|[1-9][0-9]{0,17})?",
    "DOUBLE": r"(?:-?[0-9]{1,18}(?:\.[0-9]{1,20})?)?",
}
_SEPARATORS = (",", ";", "\t", "|", "::")


def plain_numbers(path: Path, layout: Layout, wanted: NumberTypes) -> NumberTypes:
    """Those of the wanted columns that look plain in the sample, if they are so to the end."""
    separator = layout.dialect.separator
    sample = [row.cells for row in layout.sample if len(row.cells) == layout.width]
    likely = {
        position: kind
        for position, kind in wanted.items()
        if all(re.fullmatch(_SPELLINGS[kind], cells[position]) for cells in sample)
    }
    if not likely or separator not in _SEPARATORS:
        return {}
    import pyarrow as pa
    import pyarrow.compute as pc

    # With no quotes anywhere, each separator ends a cell and each line is a row.
    other = rf'[^"\r\n{separator}]*'
    cells = [_SPELLINGS[likely[n]] if n in likely else other for n in range(layout.width)]
    row = "(?:{})?".format(f"[{separator[0]}]{{{len(separator)}}}".join(cells))
    refuted = False

    def check(block: bytes) -> None:
        nonlocal refuted
        if refuted:
            return
        last_line = len(block) - block.rfind(b"\n") - 1
        # Arrow's regular expressions, unlike Python's, let other threads run.
        fits = pc.match_substring_regex(pa.array([block]), rf"^(?:{row}\r?\n)*{row}$")
        if last_line >= MAX_ROW_BYTES or not fits[0].as_py():
            refuted = True

    map_blocks(check, path, layout.first_byte)
    return {} if refuted else likely
