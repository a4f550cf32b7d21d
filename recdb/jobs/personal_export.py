"""Match one person's IMDb, Letterboxd or MovieLens export to a database's items."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from recdb.errors import RecdbError
from recdb.formats.exports import Export, open_export
from recdb.jobs.load.scale import Scale
from recdb.jobs.load.staging import cell, read_given
from recdb.jobs.load.state import State
from recdb.store.session import Session
from recdb.wording import ShownAsText, counted

_LIKED_SHARE = 0.7


@dataclass(frozen=True)
class UnmatchedRow:
    line: int
    title: str
    reason: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.title!r}: {self.reason}"


@dataclass(frozen=True)
class ExportMatch(ShownAsText):
    history: dict[int | str, float] = field(default_factory=dict)
    """From item id to rating, in the database's scale."""
    unmatched: list[UnmatchedRow] = field(default_factory=list)

    def __str__(self) -> str:
        matched = f"Matched {counted(len(self.history), 'items')}"
        left = f", and not {counted(len(self.unmatched), 'rows')}:" if self.unmatched else "."
        return "\n  ".join([matched + left, *map(str, self.unmatched)])


def match_export(session: Session, path: str | PathLike[str]) -> ExportMatch:
    scale = State.of(session).scale
    match = ExportMatch()
    with TemporaryDirectory() as scratch:
        export = open_export(Path(path).expanduser(), Path(scratch))
        rows = _matched_rows(session, export)
        given_scale = export.scale or _own_scale(export, rows, scale)
        problems = {}
        for row in rows:
            if problem := _rating_problem(row["rating"], given_scale, scale) or _doubt(row):
                problems[row["position"]] = problem
            else:
                match.history[row["item_ids"][0]] = _converted(row["rating"], given_scale, scale)
        match.unmatched.extend(
            UnmatchedRow(row.line, rows[position]["title"] or row.text, problems[position])
            for position, row in export.grid.locate(problems)
            if not row.blank
        )
    match.unmatched.extend(
        UnmatchedRow(r.line, r.text, str(r.problem)) for r in export.grid.misfits
    )
    match.unmatched.sort(key=lambda row: row.line)
    return match


def _matched_rows(session: Session, export: Export) -> list[dict[str, Any]]:
    columns = {name: cell(position) for name, position in export.columns.items()}
    read_given(session, export.grid, columns, lambda: session.run("ingest/stage_export"))
    return session.rows("ingest/match_export", own_ids=export.scale is None).dicts()


def _own_scale(export: Export, rows: list[dict[str, Any]], scale: Scale | None) -> Scale | None:
    """A list from none of the known sites is taken to be in the database's scale."""
    ratings = [row["rating"] for row in rows if row["rating"] is not None]
    if scale and sum(rating > scale[1] for rating in ratings) > max(1, len(ratings) / 10):
        raise RecdbError(
            f"{export.grid.name} is not from IMDb, Letterboxd or MovieLens, and its ratings go"
            f" beyond this database's scale, {scale[0]:g} to {scale[1]:g}. Convert them first."
        )
    return scale


def _rating_problem(rating: float | None, given: Scale | None, scale: Scale | None) -> str | None:
    if rating is None:
        return "it has no rating"
    if rating != rating:
        return "its rating is not a number"
    if given and not given[0] <= rating <= given[1]:
        return f"its rating is outside the scale, {given[0]:g} to {given[1]:g}"
    if scale is None and (rating < _LIKED_SHARE * given[1] if given else rating <= 0):
        return "it was not liked, and this database knows only what people like"
    return None


def _doubt(row: dict[str, Any]) -> str | None:
    if row["sure"] and len(row["item_ids"]) == 1:
        return None
    if row["other_kind"]:
        return f"it is not a film ({row['other_kind']})"
    if not row["item_ids"]:
        return "it is not in this database"
    items = zip(row["titles"][:5], row["item_ids"], strict=False)
    listed = " or ".join(f"{title} [{item_id}]" for title, item_id in items)
    return f"it could be {listed}" if row["sure"] else f"no sure match; the nearest is {listed}"


def _converted(rating: float, given: Scale | None, scale: Scale | None) -> float:
    if scale is None or given is None or given == scale:
        return 1.0 if scale is None and given else rating
    low, high = scale
    if low < 0:
        return low + (rating - given[0]) / (given[1] - given[0]) * (high - low)
    # Eight of ten is four stars, whether the stars begin at a half or at one.
    return max(low, rating * high / given[1])
