"""Add a small database in the present stored format to tests/formats, with what it holds.

python tests/make_format_sample.py
"""

import gzip
import json
import tempfile
from pathlib import Path

import pandas as pd
from support import planted

import recdb
from recdb.store.format_version import known_formats

FOLDER = Path(__file__).with_name("formats")
NAME = "sample.duckdb"
MODELS = ("hybrid", "top_rated", "item_knn", "content", "people", "svd", "ials")


def build(db):
    """Rows in every stored table, a model of each shape, and changes that wait in the inbox."""
    ratings, items = planted()
    ratings = ratings.assign(user_id=ratings.user_id.map("u{:03}".format))
    stray = pd.DataFrame({"user_id": ["u001"], "item_id": [61], "rating": [45]})
    db.load(
        ratings=pd.concat([ratings, stray]),
        items=items.assign(runtime=items.item_id + 80),
        users=pd.DataFrame({"user_id": ["u001", "u002"], "country": ["Côte d'Ivoire", "NA"]}),
        tags=pd.DataFrame({"user_id": ["u001"], "item_id": [1], "tag": ["rockets"]}),
        links=pd.DataFrame({"item_id": [1], "imdb_id": ["tt0000001"], "tmdb_id": [11]}),
    )
    for algorithm in ("svd", "ials"):
        db.train(algorithm, factors=4)
    db.train("item_knn", neighbors=10)
    db.train("user_knn", "people", neighbors=10)
    incoming = db.path.with_name("incoming")
    incoming.mkdir()
    (incoming / "late.csv").write_text("user_id,item_id,rating\nu081,1,5\n")
    db.refresh(watch=incoming, stored_list_length=3)
    db.drop_model("also_rated")
    db.set_default("people", "similar_users")
    db.rollback("svd")
    db.unrate("u001", ratings.item_id[0])
    db.sql("create table licensed as select item_id from items where year > 2000", write=True)
    db.rate("u002", 61, 4)
    db.unrate("u001", ratings.item_id[1])


def relations(db):
    """Every row of every public relation, and of the user's own table."""
    found = {
        name: db.sql_rows(f"from {name}") for name in [*recdb.tables.metadata.tables, "licensed"]
    }
    return _plain({name: rows.dicts() for name, rows in found.items()})


def answers(db):
    """Of a user whose rating waits in the inbox, and of one whose ratings are all stored."""
    asked = {
        f"{user} by {model}": db.rows.recommend(user, 5, model)
        for user in ("u002", "u041")
        for model in MODELS
    }
    asked |= {
        "similar_items": db.rows.similar_items(1),
        "similar_users": db.rows.similar_users("u041"),
        "predict": db.rows.predict("u041", 1),
        "history": db.rows.history("u001"),
    }
    return _plain({name: rows.dicts() for name, rows in asked.items()})


def _plain(value):
    return json.loads(json.dumps(value, default=str))


if __name__ == "__main__":
    target = FOLDER / known_formats()[-1]
    target.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        with recdb.connect(Path(scratch, NAME)) as db:
            build(db)
            held = {"relations": relations(db), "answers": answers(db)}
        Path(scratch, "held.json").write_text(json.dumps(held))
        for name in (NAME, f"{NAME}.inbox", "held.json"):
            (target / f"{name}.gz").write_bytes(gzip.compress(Path(scratch, name).read_bytes()))
