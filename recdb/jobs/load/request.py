"""What to load, and how to read it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING, TypeAlias

from recdb.errors import RecdbError, unknown

if TYPE_CHECKING:
    import pandas as pd

Input: TypeAlias = "str | PathLike[str] | pd.DataFrame"

_NUMBER = r"\s*(-?\d*\.?\d+)\s*"


@dataclass(frozen=True)
class LoadRequest:
    paths: Sequence[Input] = ()
    """Folders, archives, files and frames, whose columns or names say what they hold."""
    ratings: "Input | None" = None
    items: "Input | None" = None
    users: "Input | None" = None
    tags: "Input | None" = None
    links: "Input | None" = None
    url: str | None = field(default=None, repr=False)
    """The SQLAlchemy URL of a database to run `query` on."""
    query: str | None = None
    columns: Mapping[str, str | int] | None = None
    """From recdb's name for a column to the file's, or to its position from 1 if it has none."""
    scale: tuple[float, float] | None = None
    implicit: bool = False
    strict: bool = False
    date_order: str | None = None
    """`dmy` or `mdy`."""
    separator: str | None = None
    header: bool | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if (self.url is None) != (self.query is None):
            raise RecdbError("--from-url and --query go together.")
        if self.date_order not in (None, "dmy", "mdy"):
            raise unknown("--date-order", self.date_order, ["dmy", "mdy"])
        if self.scale is not None:
            if self.implicit:
                raise RecdbError("Counts have no scale: give --scale or --implicit, not both.")
            if not _is_scale(self.scale):
                raise RecdbError(f"A scale is two numbers, the lower first, not {self.scale!r}.")


def parse_scale(text: str) -> tuple[float, float]:
    """'1-5', '0.5:5' or '-10:10'."""
    match = re.fullmatch(rf"{_NUMBER}(?:[-:,–]|\.\.|to){_NUMBER}", text.replace("..", ":"))
    if match is None or float(match[1]) >= float(match[2]):
        raise RecdbError(
            f"--scale takes two numbers, the lower first, as in 1-5 or -10:10, not {text!r}."
        )
    return float(match[1]), float(match[2])


def parse_columns(text: str) -> dict[str, str]:
    """'user_id=customer,item_id=sku'. A heading may hold commas."""
    pairs = [pair.partition("=") for pair in re.split(r",(?=\s*\w+\s*=)", text)]
    if not all(name.strip() and heading.strip() for name, _, heading in pairs):
        raise RecdbError(
            f"--columns takes pairs such as user_id=customer,item_id=sku, not {text!r}."
        )
    return {name.strip(): heading.strip() for name, _, heading in pairs}


def _is_scale(scale: tuple[float, float]) -> bool:
    try:
        low, high = scale
        return math.isfinite(low) and math.isfinite(high) and low < high
    except (TypeError, ValueError):
        return False
