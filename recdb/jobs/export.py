"""Everyone's top lists, as a DataFrame or a file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from recdb.errors import RecdbError
from recdb.jobs.all_lists import add_lists, start_lists
from recdb.jobs.output_file import written_aside
from recdb.kernels.threads import limit_threads
from recdb.questions import Id, UserFilters
from recdb.questions.arguments import filter_parameters, id_texts, plain
from recdb.questions.subject import Subject
from recdb.spreadsheets import FORMULA
from recdb.store.inbox import Change
from recdb.store.matrix import read_matrix
from recdb.store.reading import Snapshot
from recdb.store.site import Site

if TYPE_CHECKING:
    import pandas as pd

_QUICKER_ONE_BY_ONE = 20
_WRITERS = {".csv": "lists/export_csv", ".parquet": "lists/export_parquet"}


@dataclass(frozen=True)
class ListsRequest:
    users: Iterable[Id] | None
    n: int
    model: str | None
    filters: UserFilters


def recommend_many(site: Site, request: ListsRequest) -> "pd.DataFrame":
    with _named_lists(site, request) as snapshot:
        return snapshot.frame("lists/all")


def export(site: Site, path: Path, request: ListsRequest) -> int:
    """Returns the number of rows. The file appears whole or not at all."""
    if path.suffix.lower() not in _WRITERS:
        raise RecdbError(f"Cannot tell the format of {path}. End its name in .csv or .parquet.")
    with written_aside(path) as aside, _named_lists(site, request) as snapshot:
        return int(snapshot.value(_WRITERS[path.suffix.lower()], path=str(aside), formula=FORMULA))


@contextmanager
def _named_lists(site: Site, request: ListsRequest) -> Iterator[Snapshot]:
    """A snapshot that has the view `named_lists`."""
    site.progress("scoring")
    with site.with_waiting() as (snapshot, changes), snapshot.disposable():
        waiting: dict[str, list[Change]] = defaultdict(list)
        for change in changes:
            waiting[change.user_id].append(change)
        n, filters = plain(request.n), filter_parameters(snapshot, request.filters)
        start_lists(snapshot, n, filters)

        keys: dict[str, int] = dict(snapshot.rows("lists/user_keys").values)
        users = (
            {*keys, *waiting} if request.users is None else set(id_texts(request.users, "user_id"))
        )
        together = users & keys.keys() - waiting.keys()
        if len(together) > _QUICKER_ONE_BY_ONE:
            matrix = read_matrix(snapshot)
            positions = np.sort(matrix.users.positions(np.array([keys[u] for u in together])))
            with limit_threads(site.limits.threads):
                add_lists(snapshot, matrix, positions, n, request.model, filters)
            users -= together

        def ask(subject: Subject) -> list[dict[str, Any]]:
            return subject.ask("recommend", n=n, model=request.model, **filters).dicts()

        for_strangers = ask(Subject(snapshot, None))
        lists = {
            user: ask(Subject.user(snapshot, user, waiting[user]))
            if user in keys or user in waiting
            else for_strangers
            for user in users
        }
        with snapshot.holding(asked_lists=_as_table(lists)):
            snapshot.run("lists/named")
            yield snapshot


def _as_table(lists: dict[str, list[dict[str, Any]]]) -> pa.Table:
    rows = [
        row | {"user_id": user, "item_id": str(row["item_id"])}
        for user, listed in lists.items()
        for row in listed
    ]
    text, numbers = pa.string(), {"rank": pa.int64(), "score": pa.float64()}
    schema = pa.schema({"user_id": text, "item_id": text, "source": text} | numbers)
    table = pa.Table.from_pylist(rows, schema)
    # Text here would turn the ids of all the other users into text too.
    if all(user.isascii() and user.isdigit() and user == str(int(user[:18])) for user in lists):
        return table.set_column(0, "user_id", table["user_id"].cast(pa.int64()))
    return table
