"""Work on a stored database, against the plainest SQL for the same result."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.speed.contest import Contender, Row, Trial
from benchmarks.speed.workload import Workload

USERS_ASKED = 50

SELF_JOIN = """
create or replace temp table pairs as
with rated as (
    select user_key, item_key from _core.ratings
    where item_key in (select item_key from _core.item_stats where rating_count >= $threshold)
)
select one.item_key, other.item_key as other_key, count(*) as co_rating_count
from rated as one
join rated as other on other.user_key = one.user_key and other.item_key > one.item_key
group by all
having count(*) >= $threshold
"""

# It is handed the user's key and the model's numbers, and has no filters, titles or fallback.
BARE_JOIN = """
with rated as (select item_key, rating from _core.ratings where user_key = {user_key})
select item_key, sum(part) as score
from (
    select to_key as item_key, weight * (rating - {center}) * {slope} as part
    from rated join _core.item_links on source = _core.link_source({version_id}, item_key)
    union all
    select item_key, prior from _core.item_terms where version_id = {version_id} and prior >= 0
)
anti join rated using (item_key)
group by item_key
order by score desc, item_key
limit 10
"""


def _client(workload: Workload) -> Any:
    import duckdb

    return duckdb.connect(workload.database, read_only=True, config={"threads": workload.threads})


def _pair_totals(connection: Any, table: str) -> str:
    pairs, total = connection.execute(
        f"select count(*), sum(co_rating_count) from {table}"
    ).fetchone()
    return f"{pairs:,} pairs, {total:,} co-ratings"


def recdb_co_ratings(workload: Workload) -> Trial:
    from recdb.jobs.summaries import count_co_ratings
    from recdb.store.engine import Limits
    from recdb.store.publishing import open_draft

    opening = open_draft(workload.database, Limits(workload.threads), 0)
    draft = workload.cleanup.enter_context(opening)
    return Trial(
        partial(count_co_ratings, draft), lambda _: _pair_totals(draft.duckdb, "_core.co_ratings")
    )


def self_join(workload: Workload) -> Trial:
    client = _client(workload)
    (threshold,) = client.execute("select co_rating_threshold from settings").fetchone()
    run = partial(client.execute, SELF_JOIN, {"threshold": threshold})
    return Trial(run, lambda _: _pair_totals(client, "pairs"))


def _asking(workload: Workload, ask: Callable[[dict[str, Any]], list[Any]], column: str) -> Trial:
    """`ask` gives one user's items, as values of that column of the catalog."""
    client = _client(workload)
    asked = f"from _core.members order by hash(user_id) limit {USERS_ASKED}"
    users = client.execute(asked).df().to_dict("records")

    def agreement(lists: list[list[Any]]) -> str:
        query = (
            f"select {column} from recommend(?) join _core.catalog using (item_id) order by rank"
        )
        served = [client.execute(query, [user["user_id"]]).fetchall() for user in users]
        same = sum(map(list.__eq__, lists, ([item for (item,) in rows] for rows in served)))
        return f"{same} of {len(users)} lists are the macro's"

    return Trial(lambda: list(map(ask, users)), agreement, len(users))


def bare_join(workload: Workload) -> Trial:
    client = _client(workload)
    (model,) = (
        client.execute("from _core.served where model_name = 'hybrid'").df().to_dict("records")
    )

    def ask(user: dict[str, Any]) -> list[Any]:
        slope = model["slope"] / user["rating_count"] ** model["history_power"]
        query = BARE_JOIN.format_map(model | user | {"slope": slope})
        return [row[0] for row in client.execute(query).fetchall()]

    return _asking(workload, ask, "item_key")


def in_sql(workload: Workload) -> Trial:
    client = _client(workload)

    def ask(user: dict[str, Any]) -> list[Any]:
        return [row[1] for row in client.execute("from recommend(?)", [user["user_id"]]).fetchall()]

    return _asking(workload, ask, "item_id")


def in_python(workload: Workload, **filters: Any) -> Trial:
    import recdb

    db = recdb.connect(workload.database, threads=workload.threads)
    return _asking(
        workload, lambda user: list(db.recommend(user["user_id"], **filters).item_id), "item_id"
    )


def _process(*words: str | Path) -> Trial:
    return Trial(partial(subprocess.run, words, check=True, capture_output=True))


def reading_command(workload: Workload) -> Trial:
    command = Path(sys.executable).with_name("recdb")
    return _process(command, "recommend", "1", "--db", workload.database)


def bare_imports(workload: Workload) -> Trial:
    return _process(sys.executable, "-c", "import duckdb, sqlalchemy")


_BARE_JOIN = Contender("the bare join", bare_join, 1 / 2.5)

ROWS = [
    Row(
        "co_ratings",
        "stored `co_ratings`",
        [Contender("recdb", recdb_co_ratings), Contender("a plain self-join", self_join, 2)],
    ),
    Row("recommend_sql", "one `recommend` in SQL", [Contender("recdb", in_sql), _BARE_JOIN]),
    Row(
        "recommend_python", "one `recommend` in Python", [Contender("recdb", in_python), _BARE_JOIN]
    ),
    Row(
        "recommend_filtered",
        "the same with a filter",
        [Contender("recdb", partial(in_python, min_ratings=0)), _BARE_JOIN],
    ),
    Row(
        "command",
        "`recdb recommend`, whole process",
        [
            Contender("recdb", reading_command),
            Contender("`import duckdb, sqlalchemy`", bare_imports, 1 / 1.6),
        ],
    ),
]
