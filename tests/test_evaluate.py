"""`evaluate` as its users meet it: names, verdicts, output, and what it leaves alone."""

import io
import json
import os
import tempfile

import pandas as pd
import pytest
from filelock import FileLock
from support import cli, planted

import recdb

RATINGS, ITEMS = planted()


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    db = recdb.connect(tmp_path_factory.mktemp("evaluate") / "loaded.duckdb")
    db.load(ratings=RATINGS, items=ITEMS)
    return db


@pytest.fixture(scope="module")
def standard(loaded):
    return loaded.evaluate()


def test_straight_after_load_it_compares_the_standard_models(standard, refreshed, tmp_path):
    assert list(standard.columns) == ["model", "metric", "value", "low", "high"]
    assert set(standard.model) == set(refreshed.models().model_name)
    assert set(standard.model[standard.metric == "rmse"]) == {"svd", "item_knn", "top_rated"}
    bounded = standard[standard.metric != "coverage@10"]
    assert bounded.value.between(bounded.low, bounded.high).all()
    assert standard.attrs["evaluation"].endswith(standard.attrs["verdict"])
    standard.to_parquet(tmp_path / "kept.parquet")
    assert pd.read_parquet(tmp_path / "kept.parquet").attrs == standard.attrs


def test_the_command_gives_the_same_in_another_zone_on_one_thread(loaded, standard):
    zone = os.environ | {"TZ": "Pacific/Kiritimati"}
    done = cli(loaded, "evaluate", "svd", "hybrid", "--format", "csv", "--threads", 1, env=zone)
    printed = pd.read_csv(io.StringIO(done.stdout))
    assert set(printed.model) == {"svd", "hybrid", "popular", "trending"}
    expected = printed[["model", "metric"]].merge(standard)
    pd.testing.assert_frame_equal(printed, expected, rtol=1e-14, atol=0)
    assert "Beside popular" in done.stderr
    assert "Cold, with no training rating" in done.stderr


def test_the_verdict_names_a_clear_winner_and_says_when_it_cannot_tell(loaded):
    clear = loaded.evaluate("ease", metrics="recall@5").attrs["verdict"]
    assert clear.startswith("Lists, by recall@5: ease is best")
    assert "Beside popular, better: ease" in clear
    twins = loaded.evaluate({"one": "ease", "two": "ease"}, metrics="ndcg").attrs["verdict"]
    assert "one leads, but the test cannot tell it from two." in twins
    few = loaded.evaluate("ease", metrics="ndcg", max_users=10)
    assert few.attrs["counts"]["test_users"] == 10
    assert "cannot tell. That takes 20 test users" in few.attrs["verdict"]


def test_errors_come_by_fold_with_their_mean_and_deviation(loaded):
    found = loaded.evaluate(["svd", "item_knn"], folds=3, metrics=["rmse", "mae"], details=True)
    values = found[found.model == "svd"].set_index("metric").value
    for metric in ("rmse", "mae"):
        folds = values[[f"{metric} fold {number}" for number in (1, 2, 3)]]
        assert values[metric] == pytest.approx(folds.mean())
        assert values[f"{metric} deviation"] == pytest.approx(folds.std(), abs=1e-9)
        assert all(f"{value:.4f}" in found.attrs["evaluation"] for value in folds)
    assert found.attrs["verdict"].startswith("Rating estimates, by rmse: item_knn is best")


def test_a_name_in_the_file_brings_its_settings(db):
    db.train("svd", "tiny", factors=1, epochs=1)
    stored = db.evaluate(["tiny", "svd"], metrics="rmse").set_index("model").value
    given = db.evaluate("svd", settings={"factors": 1, "epochs": 1}, metrics="rmse").value[0]
    assert stored["tiny"] == given != stored["svd"]


def test_it_changes_nothing_takes_no_lock_and_lets_jobs_publish(db, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    before = db.path.read_bytes()
    db.path.chmod(0o444)
    with FileLock(f"{db.path}.lock"):
        files = set(tmp_path.rglob("*"))
        alone = recdb.connect(db.path, wait=0).evaluate("ease", metrics="ndcg")
        assert (set(tmp_path.rglob("*")), db.path.read_bytes()) == (files, before)

    def load_meanwhile(step, done=0, total=None):
        if step == "fitting ease":
            recdb.connect(db.path, wait=0).load(ratings=RATINGS[:50], replace=True)

    db.path.chmod(0o644)
    busy = recdb.connect(db.path, progress=load_meanwhile).evaluate("ease", metrics="ndcg")
    assert busy.equals(alone)
    assert len(db.sql("from ratings")) == 50


def test_an_interrupt_leaves_no_scratch_space(loaded, tmp_path, monkeypatch):
    def interrupt(step, done=0, total=None):
        if step.startswith("measuring"):
            assert list(tmp_path.iterdir())
            raise KeyboardInterrupt

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        recdb.connect(loaded.path, progress=interrupt).evaluate("popular")
    assert not list(tmp_path.iterdir())


def test_a_model_that_the_data_cannot_feed_does_not_stop_the_others(tmp_path):
    db = recdb.connect(tmp_path / "plays.duckdb")
    db.load(ratings=RATINGS[["user_id", "item_id"]], implicit=True)
    done = cli(db, "evaluate", "svd,ease", "--format", "json", "--details", status=3)
    rows = json.loads(done.stdout)
    assert {row["model"] for row in rows} == {"ease", "popular", None}
    assert {row["metric"]: row["value"] for row in rows}["judged_users"] == 80
    assert "svd was not measured. The data cannot feed it" in done.stderr
    assert "trending was not measured" in done.stderr


def test_a_model_past_the_memory_limit_is_reported(loaded):
    small = recdb.connect(loaded.path, memory_limit="200MB")
    wide = recdb.models.configure("svd", {}).model_copy(update={"factors": 10**6})
    found = small.evaluate({"wide": wide}, metrics="ndcg")
    assert "--memory-limit allows 0.2 GB" in found.attrs["skipped"]["wide"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"models": "svdd"}, "Unknown model 'svdd'. Choose from: .*svd"),
        ({"split": "future"}, "Unknown split 'future'"),
        ({"metrics": ["auc"]}, "Unknown metric 'auc'"),
        ({"metrics": "ndcg@5", "k": 3}, "lists have one length"),
        ({"fold": 3}, "Unknown option 'fold'"),
        ({"folds": 1}, "Bad folds 1"),
        ({"k": 0}, "Bad k 0"),
        ({"test_share": 20}, "Bad test_share 20"),
        ({"split": "time", "folds": 3}, "--folds does not go with the split time"),
        ({"train": "u1.base"}, "--train needs --test"),
        ({"test": "u1.test", "split": "kfold"}, "no split to choose"),
        ({"test": "absent.csv"}, "absent.csv"),
        ({"test": RATINGS}, "nothing to train on"),
        ({"settings": {"factors": 3}}, "--set needs the name of a model"),
        ({"min_user_ratings": 18}, "leave none of the 1,360 ratings"),
    ],
)
def test_a_mistake_gets_a_message(loaded, options, message):
    with pytest.raises(recdb.RecdbError, match=message):
        loaded.evaluate(**options)


def test_it_needs_a_database_with_ratings(tmp_path):
    db = recdb.connect(tmp_path / "films.duckdb")
    with pytest.raises(recdb.RecdbError, match="There is no database"):
        db.evaluate()
    db.load(items=ITEMS)
    with pytest.raises(recdb.RecdbError, match="holds no ratings"):
        db.evaluate()
