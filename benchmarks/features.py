"""Time every job and question once: `python -m benchmarks.features FOLDER [--text-ids]`."""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import recdb
from recdb.models import algorithms


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def with_text_ids(folder: Path, scratch: Path) -> Path:
    """A copy of the ratings and items whose ids are all text."""
    copy = scratch / "text"
    copy.mkdir()
    with recdb.connect(scratch / "plain.duckdb") as db:
        db.load(folder)
        queries = {
            "ratings": "select 'id-' || columns('.*_id') as '\\0', rating, rated_at from ratings",
            "items": "select 'id-' || item_id as item_id, title,"
            " array_to_string(genres, '|') as genres from items",
        }
        for name, query in queries.items():
            db.sql(f"copy ({query}) to ? (format csv)", [str(copy / f"{name}.csv")])
    return copy


def time_questions(db: recdb.Database) -> None:
    ((user, item, other),) = db.sql_rows(
        "select (select arg_min(user_id, hash(user_id)) from user_stats),"
        " first(item_id order by rank), last(item_id order by rank) from top_items(n := 200)"
    ).values
    questions = {
        "recommend": [user],
        "recommend_for": [{item: 5, other: 1}],
        "recommend_diverse": [user],
        "scores": [user],
        "similar_items": [item],
        "similar_users": [user],
        "predict": [user, item],
        "explain_score": [user, other],
        "top_items": [],
        "co_rated": [item],
        "find_items": ["the"],
        "history": [user],
    }
    print("| milliseconds | SQL | Python | CLI |\n|---|---|---|---|")
    with duckdb.connect(db.path, read_only=True) as client:
        for name, arguments in questions.items():
            values, words = arguments, arguments
            if name == "recommend_for":
                values = [[{"item_id": key, "rating": n} for key, n in arguments[0].items()]]
                words = [f"{key}={n}" for key, n in arguments[0].items()]
            call = f"{name}({', '.join('?' * len(values))})"
            query = f"select {call}" if name == "predict" else f"from {call}"
            command = [sys.executable, "-m", "recdb", name.replace("_", "-"), *map(str, words)]
            ways = (
                partial(_fetch, client, query, values),
                partial(getattr(db, name), *arguments),
                partial(subprocess.check_output, [*command, "--db", db.path]),
            )
            print(f"| `{name}` |", *(f"{1000 * seconds(way, 7):.0f} |" for way in ways), flush=True)
    command = [sys.executable, "-m", "recdb", "rate", str(user), str(item), "4", "--db", db.path]
    ways = partial(db.rate, user, item, 4), partial(subprocess.check_output, command)
    print("| `rate` | |", *(f"{1000 * seconds(way, 7):.0f} |" for way in ways))


def _fetch(client: duckdb.DuckDBPyConnection, query: str, values: list[object]) -> None:
    client.execute(query, values).fetchall()


def time_jobs(jobs: dict[str, Callable[[], object]]) -> None:
    print("\n| job | seconds |\n|---|---|")
    for name, job in jobs.items():
        print(f"| `{name}` | {seconds(job):.1f} |", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.features", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--text-ids", action="store_true", help="put text before every id")
    parser.add_argument("--train", nargs="*", default=list(algorithms()), metavar="ALGORITHM")
    asked = parser.parse_args()
    with TemporaryDirectory() as name, recdb.connect(Path(name, "features.duckdb")) as db:
        scratch = Path(name)
        folder = with_text_ids(asked.folder, scratch) if asked.text_ids else asked.folder
        time_jobs({"load": partial(db.load, folder), "refresh": db.refresh})
        time_questions(db)
        ((user,),) = db.sql_rows("select max(user_id) from user_stats").values
        time_jobs(
            {
                "refresh --ratings-only": partial(db.refresh, ratings_only=True),
                "export": partial(db.export, scratch / "lists.parquet"),
                "report": partial(db.report, scratch / "report.html"),
                "evaluate": db.evaluate,
                "forget": partial(db.forget, user),
            }
            | {f"train {each}": partial(db.train, each) for each in asked.train}
        )


if __name__ == "__main__":
    main()
