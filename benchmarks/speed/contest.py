"""What a row of the benchmark is made of."""

import importlib
import math
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.speed.workload import Workload, recdb_train

DENSE_LIMIT = 3_000_000
"""Surprise and pandas hold dense matrices, which beyond this take hours or do not fit."""


@dataclass(frozen=True)
class Trial:
    run: Callable[[], Any]
    """The work that is timed. It is called several times."""

    check: Callable[[Any], str] = lambda result: ""
    """Says how exact or accurate the last result is."""

    operations: int = 1
    """What the time is divided by, when one run asks many questions."""


@dataclass(frozen=True)
class Contender:
    name: str
    prepare: Callable[[Workload], Trial]
    """Untimed: imports, and putting the data into the contender's own form."""

    target: float | None = None
    """For a peer: how many times faster recdb should be. 0.5 allows recdb twice the time."""

    needs: str = "recdb"
    """The module without which it is skipped."""

    ratings: tuple[float, float] = (0, math.inf)
    """It runs only on data with a number of ratings in this range."""


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    contenders: list[Contender]
    """recdb first, then the peers."""


def whole_job(algorithm: str, **settings: Any) -> Contender:
    """The same fit with what a peer's lacks: copying the file, reading, writing and publishing."""
    return Contender(
        "recdb `train`", lambda workload: Trial(recdb_train(workload, algorithm, **settings))
    )


def all_rows() -> dict[str, Row]:
    names = (found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]))
    modules = [importlib.import_module(f"{__package__}.{n}") for n in names if n.endswith("_rows")]
    return {row.name: row for module in modules for row in module.ROWS}
