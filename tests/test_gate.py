"""Staleness, the gate, and rollback."""

import numpy as np
import pytest
from support import cli, copy_of, planted, rows

import recdb
from recdb import RecdbError
from recdb.models import algorithms


def versions(db):
    return dict(rows(db.models()[["model_name", "version"]]))


def with_status(run, status):
    return {step.step for step in run.steps if step.status == status}


def test_only_stale_models_are_refitted(db):
    before = versions(db)
    db.rate(1, 60, 5)
    db.refresh()
    assert [name for name, version in versions(db).items() if version == before[name]] == [
        "content"
    ]


def test_one_failing_model_holds_nothing_else_back(db, monkeypatch):
    db.train("als", "huge", factors=2)
    db.rate(900, 1, 5)
    monkeypatch.setattr(algorithms()["als"], "memory_needed", lambda model, data: 10**15)
    run = db.refresh()
    assert (run.status, with_status(run, "failed")) == ("partial", {"huge"})
    assert "GB of memory" in run.message
    assert list(db.models().query("stale").model_name) == ["huge"]
    assert len(db.recommend(900, model="huge")) == 10


def test_rollback_restores_the_previous_version_and_holds_it(db):
    with pytest.raises(RecdbError, match="no earlier version"):
        db.rollback("svd")
    first = rows(db.recommend(2, model="svd"))
    db.rate(1, 60, 5)
    db.train("svd", factors=2)
    assert rows(db.recommend(2, model="svd")) != first
    db.rollback("svd")
    db.refresh()
    assert rows(db.recommend(2, model="svd")) == first
    assert 60 in set(db.sql("from history(1)").item_id)
    with pytest.raises(RecdbError, match="held"):
        db.train("svd")
    db.rollback("svd", release=True)
    assert "svd" in with_status(db.refresh(), "ok")
    assert len(db.sql("from _core.versions where model_name = 'svd'")) == 2


def test_replacing_with_the_same_data_keeps_serving_and_with_other_data_does_not(db):
    ratings, items = planted()
    before = list(db.recommend(1).item_id)
    db.load(ratings=ratings[::-1], items=items, replace=True)
    assert list(db.recommend(1).item_id) == before
    db.load(ratings=ratings, items=items.assign(title="Book " + items.title), replace=True)
    with pytest.raises(RecdbError, match="recdb refresh"):
        db.recommend(1)
    assert db.refresh().ok


@pytest.mark.parametrize("column", ["rating", "item_id"])
def test_the_gate_stops_shuffled_data(ml_100k, tmp_path, column):
    db = copy_of(ml_100k, tmp_path)
    ratings, items, before = db.sql("from ratings"), db.sql("from items"), versions(db)
    random = np.random.default_rng(0)
    if column == "rating":
        ratings["rating"] = random.permutation(ratings.rating)
    else:
        moves = dict(zip(items.item_id, random.permutation(items.item_id), strict=True))
        ratings["item_id"] = ratings.item_id.map(moves)
    db.load(ratings=ratings, items=items[["item_id", "title", "genres"]], replace=True)

    run = db.refresh()
    refused = with_status(run, "refused")
    assert {"svd", "top_rated", "hybrid", "item_knn"} <= refused
    assert all(versions(db)[name] == before[name] for name in refused)
    assert "correlate" in db.status().runs[0]["message"]
    assert "--force" in cli(db, "refresh", status=3).stdout
    assert db.refresh(force=True).ok
    assert all(versions(db)[name] != before[name] for name in refused)


@pytest.mark.slow
@pytest.mark.parametrize("shares", [np.linspace(0.5, 1, 21), [0.1, 1]], ids=["20 days", "tenfold"])
@pytest.mark.parametrize("order", ["rated_at", "hash(user_id, item_id)"])
def test_the_gate_passes_ordinary_growth(ml_100k, tmp_path, shares, order):
    ratings = ml_100k.sql(f"from ratings order by {order}, user_id, item_id")
    db = recdb.connect(tmp_path / "growing.duckdb")
    db.load(items=ml_100k.sql("select item_id, title, genres from items"))
    for share in shares:
        db.load(ratings=ratings.head(round(share * len(ratings))))
        run = db.refresh()
        assert run.status == "ok", run.message
