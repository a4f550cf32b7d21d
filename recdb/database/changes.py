"""The jobs. Each publishes all of its work or none of it."""

import logging
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from recdb.database.base import Part
from recdb.jobs import rating as rating_jobs
from recdb.questions import Id
from recdb.questions.arguments import id_text
from recdb.store.reading import no_database

if TYPE_CHECKING:
    from recdb.jobs.job import Hire
    from recdb.jobs.load import Input, LoadSummary
    from recdb.jobs.run import Run


class Changes(Part):
    def load(
        self,
        *paths: "Input",
        ratings: "Input | None" = None,
        items: "Input | None" = None,
        users: "Input | None" = None,
        tags: "Input | None" = None,
        links: "Input | None" = None,
        url: str | None = None,
        query: str | None = None,
        replace: bool = False,
        columns: Mapping[str, str | int] | None = None,
        scale: tuple[float, float] | None = None,
        implicit: bool = False,
        strict: bool = False,
        date_order: str | None = None,
        separator: str | None = None,
        header: bool | None = None,
        sheet: str | None = None,
    ) -> "LoadSummary":
        """Add folders, archives, files, DataFrames, or a `query` on the database at `url`."""
        from recdb.jobs.load import LoadRequest
        from recdb.jobs.loading import load_data

        request = LoadRequest(
            paths,
            ratings=ratings,
            items=items,
            users=users,
            tags=tags,
            links=links,
            url=url,
            query=query,
            columns=columns,
            scale=scale,
            implicit=implicit,
            strict=strict,
            date_order=date_order,
            separator=separator,
            header=header,
            sheet=sheet,
        )
        return load_data(self._site, request, replace)

    def refresh(
        self,
        *,
        ratings_only: bool = False,
        force: bool = False,
        watch: str | PathLike[str] | None = None,
        url: str | None = None,
        query: str | None = None,
        spark: Any = None,
        staging: str | PathLike[str] | None = None,
        min_co_ratings: int | None = None,
        max_co_rated_items: int | None = None,
        stored_list_length: int | None = None,
    ) -> "Run":
        """Take in new ratings, then bring summaries, models and stored lists up to date.

        A model that fails or is refused does not stop the rest: it is logged, and the result's
        `ok` is false. `force` refits every model and skips the gate. `spark` is a master URL or a
        SparkSession, and `staging` a folder that the cluster shares. The last three are stored.
        """
        from recdb.jobs.load import LoadRequest
        from recdb.jobs.refresh import RefreshRequest, Settings, refresh

        request = RefreshRequest(
            ratings_only,
            force,
            None if watch is None else Path(watch),
            LoadRequest(url=url, query=query) if url or query else None,
            _hire(spark, staging),
            Settings(min_co_ratings, max_co_rated_items, stored_list_length),
        )
        run = refresh(self._site, request)
        if not run.ok:
            logging.getLogger("recdb").warning("%s", run.message)
        return run

    def schedule(
        self, *, every: str | None = None, cron: str | None = None, **options: Any
    ) -> NoReturn:
        """Call `refresh(**options)` every "15m", or as `cron` says, until interrupted.

        A failed run is logged to the logger "recdb", and the schedule goes on.
        """
        from recdb.jobs.schedule import run_on_schedule

        if not (self._site.path.exists() or options.get("watch") or options.get("url")):
            raise no_database(self._site.path)
        run_on_schedule(lambda: self.refresh(**options), every, cron)

    def train(
        self,
        algorithm: str,
        name: str | None = None,
        *,
        force: bool = False,
        spark: Any = None,
        staging: str | PathLike[str] | None = None,
        **settings: object,
    ) -> "Run":
        """Fit a model now, and again at every refresh. `force` skips the gate."""
        from recdb.jobs.managing import train

        return train(self._site, algorithm, name, settings, force, _hire(spark, staging))

    def drop_model(self, name: str) -> None:
        """Remove a model. Refresh will not set it up again."""
        from recdb.jobs.managing import drop_model

        drop_model(self._site, name)

    def set_default(self, name: str, question: str = "recommend") -> None:
        """Let this model answer recommend, similar_items, similar_users or predict."""
        from recdb.jobs.managing import set_default

        set_default(self._site, name, question)

    def rollback(self, name: str, release: bool = False) -> None:
        """Serve the model's previous version, and hold it there until `release`."""
        from recdb.jobs.managing import rollback

        rollback(self._site, name, release)

    def rate(self, user: Id, item: Id, rating: float) -> None:
        """Durable on return, and reflected in this user's next answer. Never waits for a job."""
        rating_jobs.rate(self._site, user, item, rating)

    def unrate(self, user: Id, item: Id) -> None:
        """Take a rating back."""
        rating_jobs.unrate(self._site, user, item)

    def forget(self, user: Id) -> bool:
        """Erase a user from every table and from the files' bytes. False if there was no trace."""
        from recdb.jobs.loading import forget

        return forget(self._site, id_text(user))

    def migrate(self) -> None:
        """Bring a file from an older recdb up to date."""
        from recdb.jobs.upkeep import migrate

        migrate(self._site)


def _hire(spark: Any, staging: str | PathLike[str] | None) -> "Hire | None":
    if spark is None and staging is None:
        return None
    from recdb.jobs.spark import hire_spark

    return hire_spark(spark, staging)
