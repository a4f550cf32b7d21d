"""SQL in a bare DuckDB client, Python and the command line all give the same rows."""

import json
import subprocess
import sys

import pytest
from support import cli, copy_of, planted, rows, sql_client, with_text_ids

import recdb
from recdb import tables

CLIENT = """
import json, sys
sys.path[:0] = sys.argv[2:]
import duckdb
client = duckdb.connect(sys.argv[1], read_only=True)
client.execute("set enable_progress_bar = false")
results = [client.execute(*query).fetchall() for query in json.load(sys.stdin)]
print(json.dumps([duckdb.__version__, results], default=lambda time: time.isoformat()))
"""
# Each is also the name of a column, table or parameter inside the macros.
TRICKY_NAMES = ["user_id", "item_id", "rating", "score", "model", "user_key", "title", "n", "name"]
TRICKY_ALIASES = ["ratings", "items", "who", "asked", "serving", "question", "users", "rated"]


def questions(user, item, other):
    filters = {"genre": "comedy", "min_year": 1965, "among": [item, other, "x"], "skip": 0}
    return [
        ("recommend", [user], {}),
        ("recommend", [user], {"n": 4, "model": "svd", "skip": 2, "excluding": [other]}),
        ("recommend", [user], {"model": "user_knn", "min_ratings": 20, "max_year": 1999}),
        ("recommend", [user], {"model": "item_knn", "include_seen": True, **filters}),
        ("recommend", ["nobody"], {"n": 3}),
        ("recommend_for", [{item: 5.0, other: 1.0}], {"n": 4}),
        ("recommend_diverse", [user], {"n": 5, "diversity": 0.5}),
        ("scores", [user], {"model": "content"}),
        ("similar_items", [item], {"n": 5}),
        ("similar_items", [item], {"model": "svd", "genre": "Comedy"}),
        ("similar_users", [user], {"n": 3}),
        ("predict", [user, other], {}),
        ("predict", [user, other], {"model": "item_knn"}),
        ("explain_score", [user, other], {}),
        ("top_items", [], {"sort": "mean", "min_ratings": 10}),
        ("co_rated", [item], {"n": 3}),
        ("find_items", ["space"], {"n": 3}),
        ("history", [user], {}),
    ]


def for_sql(value):
    if isinstance(value, dict):
        return [{"item_id": item, "rating": rating} for item, rating in value.items()]
    return list(map(str, value)) if isinstance(value, list) else value


def as_literal(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {as_literal(part)}" for key, part in value.items()) + "}"
    return f"[{', '.join(map(as_literal, value))}]" if isinstance(value, list) else repr(value)


def sql_forms(question, arguments, options, turn):
    """The call with literals, with bound parameters, and with every argument from a column."""
    values = [for_sql(value) for value in [*arguments, *options.values()]]

    def call(texts):
        names = [""] * len(arguments) + [f"{name} := " for name in options]
        return f"{question}({', '.join(map(str.__add__, names, texts))})"

    columns = (TRICKY_NAMES[turn % 9 :] + TRICKY_NAMES)[: len(values)]
    alias = TRICKY_ALIASES[turn % len(TRICKY_ALIASES)]
    caller = f"(select {', '.join(['?'] * len(values))}) as {alias} ({', '.join(columns)})"
    lateral = call([name if turn % 2 else f"{alias}.{name}" for name in columns])
    start = "select " if question == "predict" else "from "
    if question == "predict":
        lateral = f"select {lateral} from {caller}"
    else:
        order = {"history": "3 desc, 1", "explain_score": "4 desc, 2, 1"}.get(question, "1")
        lateral = f"select found.* from {caller}, {lateral} as found order by {order}"
    return [
        [start + call(list(map(as_literal, values)))],
        [start + call(["?"] * len(values)), values],
        [lateral, values],
    ]


def cli_arguments(question, arguments, options):
    words = [question.replace("_", "-"), "--format", "json"]
    for value in arguments:
        words += [f"{k}={v}" for k, v in value.items()] if isinstance(value, dict) else [value]
    for name, value in options.items():
        words.append("--" + name.replace("_", "-"))
        if value is not True:
            words.append(",".join(map(str, value)) if isinstance(value, list) else value)
    return words


def nearly(result, tolerance):
    plain = json.loads(json.dumps(result, default=lambda time: time.isoformat()))
    return [
        [pytest.approx(cell, abs=tolerance) if isinstance(cell, float) else cell for cell in row]
        for row in plain
    ]


def by_python(db, asked, tolerance=1e-8):
    found = [
        nearly(getattr(db.rows, name)(*args, **options).values, tolerance)
        for name, args, options in asked
    ]
    assert sum(map(bool, found)) >= len(found) - 1
    return found


def ask_client(db, forms, python=(sys.executable,), path=()):
    done = subprocess.run(
        [*python, "-c", CLIENT, db.path, *path],
        input=json.dumps(forms),
        text=True,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def assert_sql_agrees(db, asked, *client):
    forms = [form for turn, each in enumerate(asked) for form in sql_forms(*each, turn)]
    version, results = ask_client(db, forms, *client)
    # DuckDB 1.4 adds up float32 factors in another order.
    tolerance = 2e-6 if version.startswith("1.") else 1e-8
    expected = [found for found in by_python(db, asked, tolerance) for _ in range(3)]
    for form, found, wanted in zip(forms, results, expected, strict=True):
        assert found == wanted, form
    return version


def test_sql_agrees_with_python(db):
    db.train("user_knn")
    assert_sql_agrees(db, questions(42, 3, 6))


def test_sql_agrees_with_python_on_text_ids(tmp_path):
    ratings, items = with_text_ids(*planted())
    db = recdb.connect(tmp_path / "text.duckdb")
    db.load(ratings=ratings, items=items)
    db.refresh()
    db.train("user_knn")
    assert_sql_agrees(db, questions("u042", "003", "006"))


@pytest.fixture(scope="module")
def duckdb_1_4(tmp_path_factory):
    folder = tmp_path_factory.mktemp("duckdb-1.4")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--target", folder]
    subprocess.run([*install, "duckdb==1.4.*"], check=True)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("prefix", ["", "id-"], ids=["integer ids", "text ids"])
def test_every_interface_agrees_on_public_data(ml_100k, duckdb_1_4, tmp_path, prefix):
    db = copy_of(ml_100k, tmp_path)
    if prefix:
        ratings = db.sql("select 'id-' || columns('_id'), rating, rated_at from ratings")
        items = db.sql("select 'id-' || item_id as item_id, title, genres from items")
        ratings.columns = ["user_id", "item_id", "rating", "rated_at"]
        db.load(ratings=ratings, items=items, replace=True)
        db.refresh()
    db.train("user_knn")
    asked = questions(*(f"{prefix}{id}" if prefix else id for id in (1, 50, 294)))
    assert assert_sql_agrees(db, asked).startswith("2.")
    # -S leaves this environment's packages out, so the client has DuckDB and nothing else.
    old_client = (sys.executable, "-S"), [duckdb_1_4]
    assert assert_sql_agrees(db, asked, *old_client).startswith("1.4")
    counts = [[f"select count(columns(*)) from {name}"] for name in tables.metadata.tables]
    assert ask_client(db, counts, *old_client)[1] == ask_client(db, counts)[1]
    for question, expected in zip(asked, by_python(db, asked), strict=True):
        printed = json.loads(cli(db, *cli_arguments(*question)).stdout)
        assert [list(row.values()) for row in printed] == expected


def test_a_callers_own_tables_do_not_stand_in(refreshed):
    shadows = "with ratings as (select 1), items as (select 1), users as (select 1)"
    assert rows(refreshed.sql(f"{shadows} from recommend(1)")) == rows(refreshed.recommend(1))


def test_declared_tables_match_the_file_and_everything_has_a_comment(refreshed):
    with sql_client(refreshed) as client:

        def public(columns, catalog):
            where = "where database_name = 'file' and schema_name = 'main'"
            return client.execute(f"select {columns} from {catalog}() {where}").fetchall()

        columns = public("table_name, column_name", "duckdb_columns")
        declared = tables.metadata.tables.values()
        assert sorted(columns) == sorted((t.name, c.name) for t in declared for c in t.columns)
        for catalog in ("duckdb_columns", "duckdb_views", "duckdb_functions"):
            comments = public("comment", catalog)
            assert len(comments) > 10
            assert all(comment for (comment,) in comments)
