"""The questions. Wherever one takes an item, a title will do."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from recdb.database.base import Part
from recdb.questions import Filters, History, Id, UserFilters

if TYPE_CHECKING:
    from pandas import DataFrame

    from recdb.jobs.personal_export import ExportMatch


class Answers(Part):
    def recommend(
        self, user: Id, n: int = 10, model: str | None = None, **filters: Unpack[UserFilters]
    ) -> "DataFrame":
        """The best unseen items for a user. An unknown user gets the most popular ones."""
        return self.rows.recommend(user, n, model, **filters).frame()

    def recommend_for(
        self,
        history: History,
        n: int = 10,
        model: str | None = None,
        **filters: Unpack[UserFilters],
    ) -> "DataFrame":
        """The best items for a visitor, from ratings such as {1: 5.0} or a list of liked items."""
        return self.rows.recommend_for(history, n, model, **filters).frame()

    def recommend_diverse(
        self,
        user: Id,
        n: int = 10,
        diversity: float = 0.3,
        model: str | None = None,
        **filters: Unpack[UserFilters],
    ) -> "DataFrame":
        """Like `recommend`, giving up some score for variety: `diversity` is from 0 to 1."""
        return self.rows.recommend_diverse(user, n, diversity, model, **filters).frame()

    def scores(self, user: Id, model: str | None = None) -> "DataFrame":
        """Every item that the user has not rated, best first."""
        return self.rows.scores(user, model).frame()

    def similar_items(
        self, item: Id, n: int = 10, model: str | None = None, **filters: Unpack[Filters]
    ) -> "DataFrame":
        """The items most like one item."""
        return self.rows.similar_items(item, n, model, **filters).frame()

    def similar_users(self, user: Id, n: int = 10, model: str | None = None) -> "DataFrame":
        """The users most like one user."""
        return self.rows.similar_users(user, n, model).frame()

    def predict(self, user: Id, item: Id, model: str | None = None) -> float:
        """The rating that the user would give. For many pairs, call the macro through `sql`."""
        return float(self.rows.predict(user, item, model).values[0][0])

    def explain_score(self, user: Id, item: Id, model: str | None = None) -> "DataFrame":
        """The parts that add up to an item's score for the user."""
        return self.rows.explain_score(user, item, model).frame()

    def top_items(
        self, n: int = 10, sort: str = "count", **filters: Unpack[Filters]
    ) -> "DataFrame":
        """The items with the most ratings or, with sort="mean", the best."""
        return self.rows.top_items(n, sort, **filters).frame()

    def co_rated(self, item: Id, n: int = 10) -> "DataFrame":
        """The items that share the most raters with one item."""
        return self.rows.co_rated(item, n).frame()

    def find_items(self, text: str, n: int = 10) -> "DataFrame":
        """Items by the words of their title."""
        return self.rows.find_items(text, n).frame()

    def history(self, user: Id) -> "DataFrame":
        """What the user has rated, best first."""
        return self.rows.history(user).frame()

    def recommend_many(
        self,
        users: Iterable[Id] | None = None,
        n: int = 10,
        model: str | None = None,
        **filters: Unpack[UserFilters],
    ) -> "DataFrame":
        """`recommend` for these users, or for all who have rated, in one frame."""
        from recdb.jobs.export import ListsRequest, recommend_many

        return recommend_many(self._site, ListsRequest(users, n, model, filters))

    def export(
        self,
        path: str | PathLike[str],
        users: Iterable[Id] | None = None,
        n: int = 10,
        model: str | None = None,
        **filters: Unpack[UserFilters],
    ) -> int:
        """Write `recommend_many` to a .csv or .parquet file, and return the number of rows."""
        from recdb.jobs.export import ListsRequest, export

        return export(self._site, Path(path), ListsRequest(users, n, model, filters))

    def match_export(self, path: str | PathLike[str]) -> "ExportMatch":
        """Match an IMDb, Letterboxd or MovieLens export. Its `history` suits `recommend_for`."""
        from recdb.jobs.personal_export import match_export

        with self._site.reader.snapshot() as snapshot, snapshot.disposable():
            return match_export(snapshot, Path(path))
