"""Ask about someone whose ratings are not all in the file: a visitor, or a user who just rated."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from recdb.errors import RecdbError
from recdb.questions.arguments import History, plain, ratings_by_item
from recdb.questions.titles import rated_item_ids
from recdb.sql_files import sql_text
from recdb.store.inbox import Change
from recdb.store.reading import Snapshot
from recdb.store.session import Rows, Session

_MODEL_CHOSEN_AS = {"predict": "predict", "similar_users": "similar_users"}


@dataclass(frozen=True)
class Subject:
    """A user or, with no id, a visitor, and the ratings to lay over their stored ones."""

    snapshot: Snapshot
    user_id: str | None
    changes: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def user(cls, snapshot: Snapshot, user_id: str, waiting: Sequence[Change]) -> "Subject":
        latest = {
            row.item_id: {"item_id": row.item_id, "rating": row.rating, "at": row.changed_at}
            for row in waiting
        }
        return cls(snapshot, user_id, list(latest.values()))

    @classmethod
    def visitor(cls, snapshot: Snapshot, history: History) -> "Subject":
        scale = snapshot.fact("matrix/scale")
        liked = 1 if scale["implicit"] else scale["high"]
        pairs = ratings_by_item(history).items()
        given = {item: liked if rating is None else rating for item, rating in pairs}
        ratings = dict(zip(rated_item_ids(snapshot, list(given)), given.values(), strict=True))
        return cls(snapshot, None, checked_changes(snapshot, "visitor", ratings))

    def ask(self, question: str, **parameters: object) -> Rows:
        if not self.changes:
            parameters |= {"user": self.user_id, "given": False}
            return self.snapshot.rows(f"ask/{question}", **parameters)
        terms = self._folded_in(_MODEL_CHOSEN_AS.get(question, "recommend"), parameters["model"])
        return self._ask_given(question, terms, parameters)

    def _ask_given(
        self, question: str, terms: list[dict[str, Any]], parameters: dict[str, object]
    ) -> Rows:
        given = {"given": True, "user": "0", "subject": self.user_id}
        given |= {"changes": json.dumps(self.changes), "terms": json.dumps(terms)}
        query = sql_text("ask/given") + sql_text(f"ask/{question}")
        return self.snapshot.rows_of(query, parameters | given, step=question)

    def _folded_in(self, question: str, name: object) -> list[dict[str, Any]]:
        """This subject's vector, if the model that answers needs one."""
        chosen = self.snapshot.row("ask/model", question=question, model=name)
        model = chosen["stand_in"] or chosen["model"]
        if model["shape"] != "factors":
            return []
        history = self._ask_given("given_history", [], {})
        return [self._fold(model["version_id"], history)] if history.values else []

    def _fold(self, version: int, history: Rows) -> dict[str, Any]:
        # Imported here, so that the questions that fold nothing in start quickly.
        import numpy as np
        from scipy.sparse import csr_array

        from recdb.store.matrix import read_items
        from recdb.store.shape_reading import read_factors

        cache = self.snapshot.cache
        if ("factors", version) not in cache:
            items = read_items(self.snapshot)
            cache["factors", version] = items, read_factors(self.snapshot, version, items)
        items, factors = cache["factors", version]
        positions = items.positions(np.array(history.column("item_key")))
        ratings = np.array(history.column("rating"), np.float32)
        row = csr_array((ratings, (np.zeros_like(positions), positions)), shape=(1, len(items)))
        vectors, biases = factors.fold_in(row)
        return {"version_id": version, "bias": float(biases[0]), "factors": vectors[0].tolist()}


def checked_changes(
    session: Session, user_id: str, ratings: Mapping[str, object]
) -> list[dict[str, Any]]:
    """The ratings as numbers, or an error for one that `load` would not take either."""
    changes = []
    for item_id, rating in ratings.items():
        try:
            changes.append({"item_id": item_id, "rating": float(plain(rating))})
        except (TypeError, ValueError, OverflowError):
            raise RecdbError(f"Item {item_id}: the rating {rating!r} is not a number.") from None
    checked = session.rows("ask/checked_ratings", user=user_id, changes=json.dumps(changes)).dicts()
    for change in checked:
        if change["problem"]:
            raise RecdbError(f"Item {change['item_id']}: {change['problem']}.")
    return checked
