"""`tune`: what it tries, what it may see, and what it changes."""

import json
import sys

import pytest
from support import cli, planted

import recdb

RATINGS, _ = planted()


def stored_settings(db, name):
    return json.loads(db.models().set_index("model_name").settings[name])


def test_it_starts_from_the_present_settings_and_applies_the_best(db):
    db.train("ease", "poor", neighbors=1, regularization=0.01)
    found = db.tune("poor", trials=3, settings={"max_items": 99}, apply=True)
    trials = found.trials.rename(columns={"ndcg@10": "score"})
    assert list(trials.trial) == [1, 2, 3]
    assert (trials.neighbors[0], trials.regularization[0]) == (1, 0.01)
    assert trials.neighbors[1:].between(50, 800).all()

    best = trials.loc[trials.score.idxmax()]
    assert found.settings == {"max_items": 99, **best[["neighbors", "regularization"]]}
    assert found.applied
    assert stored_settings(db, "poor").items() >= found.settings.items()
    assert "The tuned settings are better on the test part" in str(found)

    tested = found.comparison.set_index(["model", "metric"]).value["poor (tuned)", "ndcg@10"]
    assert db.evaluate("poor", metrics="ndcg").value[0] == tested != best.score


def test_the_test_part_has_no_say_in_the_search_and_nothing_is_changed(refreshed):
    test = RATINGS[::4]
    before = refreshed.path.read_bytes()
    one, other = (
        refreshed.tune("top_rated", trials=2, metric="mae", test=part)
        for part in (test, test.assign(rating=6 - test.rating))
    )
    assert one.trials.equals(other.trials)
    assert one.trials.mae.nunique() == 2
    assert not one.comparison.equals(other.comparison)
    assert not one.applied
    assert refreshed.path.read_bytes() == before


def test_settings_that_the_test_shows_worse_are_not_applied(db):
    before = db.path.read_bytes()
    found = db.tune("ease", trials=1, settings={"max_items": 1}, apply=True)
    assert not found.applied
    assert "worse on the test part" in str(found)
    assert db.path.read_bytes() == before


def test_a_setting_that_the_metric_cannot_see_keeps_its_value(db):
    fixed = {"similarity": "baseline_cosine", "neighbors": 50, "shrinkage": 10}
    db.train("item_knn", damping=1000, scoring="sum")
    poor = db.tune("item_knn", trials=2, metric="rmse", settings=fixed)
    best = poor.trials.loc[poor.trials.rmse.idxmin()]
    assert best.scoring != poor.trials.scoring[0]
    assert poor.settings == fixed | {"damping": best.damping, "scoring": "sum"}


@pytest.mark.slow
def test_a_search_ends_with_its_choices_or_its_time(refreshed):
    found = refreshed.tune("also_rated", folds=2)
    assert list(found.trials.measure) == ["count", "lift"]
    assert found.metric == "ndcg@10"
    assert len(refreshed.tune("ease", time=1e-3).trials) == 1


def test_the_command_prints_how_to_use_what_it_found(refreshed):
    done = cli(
        refreshed, "tune", "ease", "--trials", 2, "--set", "max_items=50", "--metric", "map@5"
    )
    assert "map@5" in done.stdout
    assert "Nothing was changed" in done.stdout
    assert done.stdout.splitlines()[-1].startswith("  recdb train ease --set ")
    assert "--set max_items=50" in done.stdout


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("popular", {}, "popular has no settings to tune"),
        ("ease", {"metric": "rmse"}, "estimates no rating"),
        ("ease", {"metric": "novelty"}, "no measure of accuracy"),
        ("ease", {"trials": 0}, "trials must be"),
        ("ease", {"time": "soon"}, "not a duration"),
        ("ease", {"settings": {"factors": 3}}, "Unknown ease setting"),
        ("ease", {"binarize": True, "apply": True}, "do not suit the stored ratings"),
        ("svd", {"binarize": True}, "svd was not tuned.*The data cannot feed it"),
    ],
)
def test_a_mistake_gets_a_message(refreshed, model, options, message):
    with pytest.raises(recdb.RecdbError, match=message):
        refreshed.tune(model, **options)


def test_without_optuna_it_says_what_to_install(refreshed, monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(recdb.RecdbError, match=r"\.\[tune\]"):
        refreshed.tune("svd")
