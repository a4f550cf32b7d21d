"""The ratings under study: filtered, and split into training and test parts."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from recdb.errors import RecdbError
from recdb.jobs.evaluate.gathering import gather
from recdb.jobs.evaluate.method import Method
from recdb.jobs.evaluate.scratch import Scratch, open_scratch
from recdb.sql_files import sql_text
from recdb.store.session import Session
from recdb.store.site import Site

_POOL, _VALIDATION = "study.pool", "study.validation"
_AT_RANDOM = (
    "A random split hides old ratings as often as new ones, which is hard on models that follow"
    " trends. --split time is nearer to live use."
)


@dataclass(frozen=True)
class Partition:
    """A table of ratings, each marked with the fold that tests it, or with 0."""

    table: str
    split: str
    folds: int
    description: str
    caveat: str | None = None


@dataclass
class Study:
    scratch: Scratch
    session: Session
    method: Method
    notes: list[str]
    relevant: float = -math.inf
    """The lowest test rating that a list gets credit for."""

    def test_parts(self) -> Partition:
        if self.method.test is not None:
            return Partition(_POOL, "given", 1, "the given test ratings")
        return self._split(_POOL, draw_round=1)

    def nested_parts(self) -> tuple[Partition, Partition]:
        """One test part, and the rest split again in the same way, for validation."""
        test = self.test_parts()
        if test.folds > 1:
            test = replace(test, folds=1, description=f"one of {test.description}")
        return test, self._split(_VALIDATION, draw_round=2)

    def _split(self, table: str, draw_round: int) -> Partition:
        """Split the ratings of the pool that its first fold does not test."""
        profile = self.session.row("evaluate/profile")
        method, split = self.method, self._chosen_split(profile)
        self.session.rows_of(
            f"create or replace table {table} as"
            f" with drawn as not materialized ({sql_text('evaluate/draw')})"
            f" from ({sql_text(f'evaluate/split_{split}')})",
            {"round": draw_round, "share": method.test_share, **dict(method)},
            step="split",
        )
        share = f"{100 * method.test_share:.4g}%"
        descriptions = {
            "time": f"the newest {share} of the ratings",
            "kfold": f"{method.folds} random folds",
            "last": f"each user's last {'rating' if method.last == 1 else method.last}",
            "per_user": f"a random {share} of each user's ratings",
            "random": f"a random {share} of the ratings",
        }
        folds = method.folds if split == "kfold" else 1
        ignores_time = profile["times_differ"] and split not in ("time", "last")
        return Partition(
            table, split, folds, descriptions[split], _AT_RANDOM if ignores_time else None
        )

    def _chosen_split(self, profile: dict[str, Any]) -> str:
        split = self.method.split
        if split in ("time", "last") and not profile["times_differ"]:
            raise RecdbError(
                f"The split {split} needs ratings from different times, and there are none."
                " Use --split per_user or --split kfold."
            )
        # A few ratings given through `rate` must not make a cut in time the default.
        timed = profile["timed"] > self.method.test_share * profile["ratings"]
        return split or ("time" if timed and profile["times_differ"] else "per_user")


@contextmanager
def open_study(site: Site, method: Method) -> Iterator[Study]:
    site.progress("reading the ratings")
    with open_scratch(site) as scratch, scratch.session() as session:
        study = Study(scratch, session, method, gather(scratch, session, method))
        _filter(study)
        yield study


def _filter(study: Study) -> None:
    session, method = study.session, study.method
    before = session.row("evaluate/profile")
    if not before["ratings"]:
        raise RecdbError(f"{study.scratch.site.path} holds no ratings to evaluate on.")
    if method.relevant is not None:
        study.relevant = method.relevant
    elif not before["implicit"]:
        study.relevant = before["liked"]
    if method.binarize:
        session.run("evaluate/binarize", relevant=study.relevant)
        study.relevant = -math.inf

    least = {"users": method.min_user_ratings, "items": method.min_item_ratings}
    while True:
        dropped = [
            session.value(f"evaluate/drop_rare_{kind}", least=count)
            for kind, count in least.items()
            if count > 1
        ]
        if not (method.repeat_filters and any(dropped)):
            break
    if method.min_item_ratings:
        session.run("evaluate/narrow_catalog")

    left = session.row("evaluate/profile")["ratings"]
    if not left:
        raise RecdbError(f"The filters leave none of the {before['ratings']:,} ratings.")
    if left < before["ratings"]:
        study.notes.append(f"The filters leave {left:,} of {before['ratings']:,} ratings.")
