"""Looking at the data and the models."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from recdb.database.base import Part
from recdb.errors import RecdbError
from recdb.questions.arguments import plain
from recdb.questions.status import Status, status
from recdb.store.session import Rows, Session, explained

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from pandas import DataFrame

    from recdb.questions.rating_matrix import RatingMatrix

Parameters = Mapping[str, object] | Sequence[object] | None


class Analysis(Part):
    def sql(
        self,
        query: str,
        parameters: Parameters = None,
        *,
        write: bool = False,
        tables: Mapping[str, Any] | None = None,
    ) -> "DataFrame":
        """Run SQL on what is published, with `?` or `$name` parameters and DataFrames as `tables`.

        With `write` it runs as a job, and may make and change tables of your own.
        """
        with self._executed(query, parameters, write, tables or {}) as result:
            return result.df()

    def sql_rows(self, query: str, parameters: Parameters = None, *, write: bool = False) -> Rows:
        """Like `sql`, without pandas."""
        with self._executed(query, parameters, write, {}) as result:
            return Rows(tuple(column[0] for column in result.description), result.fetchall())

    def models(self) -> "DataFrame":
        """The `models` relation."""
        return self.rows.models().frame()

    def status(self) -> Status:
        """What ran, how stale each model is, and how many ratings wait."""
        return status(self._site)

    def rating_matrix(self) -> "RatingMatrix":
        """The published ratings as a sparse users × items matrix, with the ids along each side."""
        from recdb.questions.rating_matrix import rating_matrix

        with self._site.reader.snapshot() as snapshot:
            return rating_matrix(snapshot)

    @contextmanager
    def _executed(
        self, query: str, parameters: Parameters, write: bool, tables: Mapping[str, Any]
    ) -> Iterator["DuckDBPyConnection"]:
        values: object = [plain(value) for value in parameters or ()]
        if isinstance(parameters, Mapping):
            values = {name: plain(value) for name, value in parameters.items()}
        with ExitStack() as stack:
            session: Session
            if write:
                from recdb.jobs.upkeep import writable

                session = stack.enter_context(writable(self._site))
            else:
                session = stack.enter_context(self._site.reader.snapshot())
                stack.enter_context(session.disposable())
            with explained(), session.holding(**tables):
                if not session.duckdb.extract_statements(query):
                    raise RecdbError("The query is empty.")
                yield session.duckdb.execute(query, values)
