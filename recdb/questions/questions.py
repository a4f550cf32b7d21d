"""Each question, as `Database` documents it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Unpack

from recdb.errors import RecdbError
from recdb.questions.arguments import (
    Filters,
    History,
    Id,
    UserFilters,
    filter_parameters,
    id_text,
    plain,
)
from recdb.questions.stored_page import stored_page
from recdb.questions.subject import Subject
from recdb.questions.titles import item_id, maybe_new_item_id
from recdb.store.session import Rows
from recdb.store.site import Site


class Questions:
    def __init__(self, site: Site) -> None:
        self._site = site

    def recommend(
        self, user: Id, n: int = 10, model: str | None = None, **filters: Unpack[UserFilters]
    ) -> Rows:
        with self._about(user) as subject:
            parameters = filter_parameters(subject.snapshot, filters)
            stored = stored_page(subject, plain(n), model, parameters)
            return stored or subject.ask("recommend", n=plain(n), model=model, **parameters)

    def recommend_for(
        self,
        history: History,
        n: int = 10,
        model: str | None = None,
        **filters: Unpack[UserFilters],
    ) -> Rows:
        with self._site.reader.snapshot() as snapshot:
            chosen = snapshot.row("ask/model", question="recommend", model=model)["model"]
            if model is not None and chosen["shape"] == "user_neighbors":
                raise RecdbError(f"The model {model!r} knows only stored users. Choose another.")
            parameters = filter_parameters(snapshot, filters)
            visitor = Subject.visitor(snapshot, history)
            return visitor.ask("recommend", n=plain(n), model=model, **parameters)

    def recommend_diverse(
        self,
        user: Id,
        n: int = 10,
        diversity: float = 0.3,
        model: str | None = None,
        **filters: Unpack[UserFilters],
    ) -> Rows:
        with self._about(user) as subject:
            parameters = filter_parameters(subject.snapshot, filters)
            return subject.ask(
                "recommend_diverse",
                n=plain(n),
                diversity=plain(diversity),
                model=model,
                **parameters,
            )

    def scores(self, user: Id, model: str | None = None) -> Rows:
        with self._about(user) as subject:
            return subject.ask("scores", model=model)

    def similar_items(
        self, item: Id, n: int = 10, model: str | None = None, **filters: Unpack[Filters]
    ) -> Rows:
        with self._site.reader.snapshot() as snapshot:
            parameters = filter_parameters(snapshot, filters, Filters)
            item = item_id(snapshot, id_text(item))
            return snapshot.rows(
                "ask/similar_items", item=item, n=plain(n), model=model, **parameters
            )

    def similar_users(self, user: Id, n: int = 10, model: str | None = None) -> Rows:
        with self._about(user) as subject:
            return subject.ask("similar_users", n=plain(n), model=model)

    def predict(self, user: Id, item: Id, model: str | None = None) -> Rows:
        with self._about(user) as subject:
            item = maybe_new_item_id(subject.snapshot, id_text(item))
            return subject.ask("predict", item=item, model=model)

    def explain_score(self, user: Id, item: Id, model: str | None = None) -> Rows:
        with self._about(user) as subject:
            item = item_id(subject.snapshot, id_text(item))
            return subject.ask("explain_score", item=item, model=model)

    def top_items(self, n: int = 10, sort: str = "count", **filters: Unpack[Filters]) -> Rows:
        with self._site.reader.snapshot() as snapshot:
            parameters = filter_parameters(snapshot, filters, Filters)
            return snapshot.rows("ask/top_items", n=plain(n), sort=sort, **parameters)

    def co_rated(self, item: Id, n: int = 10) -> Rows:
        with self._site.reader.snapshot() as snapshot:
            return snapshot.rows("ask/co_rated", item=item_id(snapshot, id_text(item)), n=plain(n))

    def find_items(self, text: str, n: int = 10) -> Rows:
        with self._site.reader.snapshot() as snapshot:
            return snapshot.rows("ask/find_items", text=str(text), n=plain(n))

    def history(self, user: Id) -> Rows:
        with self._about(user) as subject:
            changes = json.dumps(subject.changes)
            return subject.snapshot.rows("ask/history", user=subject.user_id, changes=changes)

    def knows_user(self, user: Id) -> bool:
        with self._about(user) as subject:
            stored = subject.snapshot.value("ask/knows_user", user=subject.user_id)
            return bool(stored or subject.changes)

    def is_demo(self) -> bool:
        with self._site.reader.snapshot() as snapshot:
            return bool(snapshot.value("ask/is_demo"))

    def models(self) -> Rows:
        with self._site.reader.snapshot() as snapshot:
            return snapshot.rows("ask/models")

    @contextmanager
    def _about(self, user: Id) -> Iterator[Subject]:
        user_id = id_text(user)
        with self._site.with_waiting(user_id) as (snapshot, waiting):
            yield Subject.user(snapshot, user_id, waiting)
