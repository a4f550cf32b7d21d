"""A load: read and check everything in temporary tables, and only then store it."""

from dataclasses import dataclass, field, fields

from recdb.errors import RecdbError
from recdb.formats.table import Table
from recdb.jobs.load import facts, inputs, merging, tmdb
from recdb.jobs.load.describing import describe_items, describe_users
from recdb.jobs.load.events import accept_events, stage_events
from recdb.jobs.load.request import LoadRequest
from recdb.jobs.load.scale import Scale, declared_scale, inferred_scale
from recdb.jobs.load.staging import workspace
from recdb.jobs.load.state import State
from recdb.jobs.load.summary import LoadSummary, RejectedRow
from recdb.progress import Progress, silent
from recdb.store.publishing import Draft


def load(draft: Draft, request: LoadRequest, progress: Progress = silent) -> LoadSummary:
    """Any `RecdbError` about the input is raised before a stored table has changed."""
    stored = State.of(draft)
    job = _Load(draft, request, stored, implicit=_is_implicit(request, stored))
    with workspace(draft) as scratch:
        progress("Opening the files", 0, 4)
        options = inputs.read_options(request, job.implicit)
        files = inputs.file_tables(request, options, scratch, job.summary.notes)
        queries = inputs.query_tables(request, options)
        inputs.check_columns_were_found(files + queries, options)
        files = job.not_loaded_before(files)

        progress("Reading and checking", 1, 4)
        job.check(files + queries)
        progress("Storing", 3, 4)
        job.store()
        job.record(files, queries)
    return job.summary


def _is_implicit(request: LoadRequest, stored: State) -> bool:
    """A database of counts stays one, with or without --implicit."""
    if request.implicit and stored.has_ratings and stored.scale is not None:
        raise RecdbError(
            "This database holds ratings, and counts cannot be mixed with them. Load without"
            " --implicit, or start afresh with --replace."
        )
    if stored.implicit and request.scale is not None:
        raise RecdbError("This database holds counts, which have no --scale. Use --replace.")
    return request.implicit or stored.implicit


@dataclass
class _Load:
    draft: Draft
    request: LoadRequest
    stored: State
    implicit: bool
    tmdb_ids: bool = False
    rejected: list[RejectedRow] = field(default_factory=list)
    summary: LoadSummary = field(default_factory=LoadSummary)

    def not_loaded_before(self, tables: list[Table]) -> list[Table]:
        by_digest = {table.digest: table for table in tables}
        new_scale = self.request.scale not in (None, self.stored.scale)
        batches = self.draft.rows(
            "ingest/known_batches", digests=list(by_digest), new_scale=new_scale
        )
        known = set(batches.column("digest"))
        ratings = {digest for digest, table in by_digest.items() if table.role == "ratings"}
        if self.implicit and ratings - known:
            # Counts add up over all the files of a load, the old among them.
            known -= ratings
        if names := [table.name for digest, table in by_digest.items() if digest in known]:
            advice = " To read its dates anew, add --replace." if self.request.date_order else ""
            self.summary.notes.append(f"Loaded before, so not again: {', '.join(names)}.{advice}")
        return [table for digest, table in by_digest.items() if digest not in known]

    def check(self, tables: list[Table]) -> None:
        draft, request, summary = self.draft, self.request, self.summary
        self.tmdb_ids = tmdb.will_use_tmdb_ids(self.stored, tables)
        if not self.implicit:
            declared = request.scale and declared_scale(draft, request.scale)
            summary.scale = declared or self.stored.scale
        if ratings := [table for table in tables if table.role == "ratings"]:
            self._check_ratings(ratings)
        if tags := [table for table in tables if table.role == "tags"]:
            spans = stage_events(draft, tags, False, request.date_order)
            draft.run("ingest/find_bad_tags")
            self.rejected += accept_events(draft, tags, spans, request.strict)

        # A file of items has the last word over the titles in a file of ratings.
        for number, table in enumerate(ratings, start=1):
            facts.stage_rated_titles(draft, table, number)
        described = [table for table in tables if table.role in ("items", "links", "users")]
        for number, table in enumerate(described, start=len(ratings) + 1):
            rejected, repeats = facts.stage_facts(draft, table, number, request.strict)
            self.rejected += rejected
            summary.repeats += repeats
        facts.refuse_unrelated(draft, keeps_items=not self._drops_items)
        summary.reject(self.rejected)
        summary.notes += [note for table in tables for note in table.grid.notes]

    def store(self) -> None:
        draft, summary = self.draft, self.summary
        if self._drops_items:
            draft.run("ingest/drop_tmdb_items")
        settings = {"implicit": self.implicit, **_bounds(summary.scale), "tmdb_ids": self.tmdb_ids}
        draft.run("ingest/set_dataset", **settings)
        draft.run("ingest/list_rating_ids")
        draft.run("ingest/list_other_ids", tmdb_ids=self.tmdb_ids)
        summary.users, summary.items = merging.add_ids(draft, summary.notes)

        outcomes = merging.merge_ratings(draft, always_win=False)
        summary.added, summary.updated = outcomes["added"], outcomes["updated"]
        summary.unchanged, summary.outdated = outcomes["unchanged"], outcomes["outdated"]
        summary.tags = draft.value("ingest/merge_tags")

        described = dict(draft.rows("ingest/merge_facts").values)
        summary.described = sum(described.values())
        if "user" in described:
            describe_users(draft)
        if described.keys() - {"user"} or summary.tags or self._drops_items:
            describe_items(draft)
        if not self.tmdb_ids and (summary.items or described):
            summary.notes += tmdb.coverage_note(draft)

        news = (summary.added, summary.updated, summary.users, summary.items, summary.tags)
        new_settings = any(getattr(self.stored, name) != now for name, now in settings.items())
        summary.changed = any(news) or bool(described) or new_settings

    def record(self, files: list[Table], queries: list[Table]) -> None:
        """Queries are meant to be repeated, so only files and frames are remembered."""
        import pyarrow as pa

        rejects = {
            column.name: pa.array(
                [getattr(row, column.name) for row in self.rejected],
                pa.int64() if column.name == "line" else pa.string(),
            )
            for column in fields(RejectedRow)
        }
        with self.draft.holding(rejects=pa.table(rejects)):
            rejects_differ = self.draft.value(
                "ingest/record_batches",
                remembered=[table.digest for table in files],
                digests=[table.digest for table in files + queries],
            )
        self.summary.changed |= rejects_differ or bool(files)

    @property
    def _drops_items(self) -> bool:
        return self.stored.tmdb_ids and not self.tmdb_ids

    def _check_ratings(self, tables: list[Table]) -> None:
        draft, summary = self.draft, self.summary
        spans = stage_events(draft, tables, self.implicit, self.request.date_order)
        if not self.implicit and summary.scale is None:
            summary.scale = inferred_scale(draft, ", ".join(table.name for table in tables))
            if summary.scale is not None:
                low, high = summary.scale
                summary.notes.append(f"The scale is {low:g} to {high:g}; --scale sets another.")
        draft.run("ingest/find_bad_ratings", implicit=self.implicit, **_bounds(summary.scale))
        self.rejected += accept_events(draft, tables, spans, self.request.strict)
        summary.repeats += merging.collapse_repeats(draft, add_up=self.implicit)


def _bounds(scale: Scale | None) -> dict[str, float | None]:
    low, high = scale or (None, None)
    return {"scale_low": low, "scale_high": high}
