"""What each split and filter lets a fit see."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pytest
from pydantic import Field
from support import planted

import recdb
from recdb.models.base import Model
from recdb.shapes import ItemRanking

RATINGS, ITEMS = planted()
# Each rating has a value of its own, by which a spy knows it.
RATINGS["rating"] = 1 + np.random.default_rng(0).permutation(len(RATINGS)) / 512
# Whole days of 100 ratings or so.
RATINGS["timestamp"] = RATINGS.timestamp // 8_640_000 * 8_640_000


class Spy(Model):
    tell: Callable = Field(exclude=True)

    def fit(self, data):
        self.tell(data)
        return ItemRanking(data.item_counts.astype(float))


def spy_on(db, tell, **options):
    found = db.evaluate({"spy": Spy(tell=tell)}, metrics="rmse", relevant=2, **options)
    assert "spy" not in found.attrs["skipped"]
    return found


def seen_by_fits(db, **options):
    """For each fold, which of RATINGS the fit was given."""
    seen = []
    spy_on(db, lambda data: seen.append(RATINGS.rating.isin(data.ratings.data)), **options)
    return seen


def database(folder, *, threads=None, **inputs):
    db = recdb.connect(folder / f"{len(list(folder.iterdir()))}.duckdb", threads=threads)
    db.load(**inputs)
    return db


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    return database(tmp_path_factory.mktemp("splits"), ratings=RATINGS)


def test_folds_hide_every_rating_once(loaded):
    hidden = ~np.array(seen_by_fits(loaded, folds=3))
    assert (hidden.sum(axis=0) == 1).all()
    assert np.ptp(hidden.sum(axis=1)) <= 1


def test_the_default_is_a_cut_in_time_that_keeps_a_moment_together(loaded):
    (seen,) = seen_by_fits(loaded)
    cut = RATINGS.timestamp.quantile(0.8, interpolation="lower")
    assert seen.equals(RATINGS.timestamp <= cut)


def test_an_empty_time_is_the_oldest(tmp_path):
    times = RATINGS.timestamp.where(RATINGS.index % 2 == 0).astype("Int64")
    db = database(tmp_path, ratings=RATINGS.assign(timestamp=times))
    for options in ({}, {"last": 2}):
        (seen,) = seen_by_fits(db, **options)
        assert seen[times.isna()].all()


def test_without_times_a_share_of_each_user_is_hidden(tmp_path):
    ratings = RATINGS.drop(columns="timestamp")
    db = database(tmp_path, ratings=ratings[(ratings.user_id > 1) | (ratings.index == 0)])
    db.rate(2, 60, 1.001)
    db.refresh(ratings_only=True)
    (seen,) = seen_by_fits(db)
    kept = seen.groupby(RATINGS.user_id).sum()
    assert kept[1] == 1
    assert set(kept.drop([1, 2])) == {13}
    with pytest.raises(recdb.RecdbError, match="needs ratings from different times"):
        db.evaluate("svd", split="time")


def test_last_hides_each_users_newest(loaded):
    (seen,) = seen_by_fits(loaded, last=3)
    older, newer = (RATINGS[part].groupby("user_id").timestamp for part in (seen, ~seen))
    assert set(newer.size()) == {3}
    assert (older.max() <= newer.min()).all()


def test_a_split_depends_on_the_seed_and_not_on_load_order_or_threads(loaded, tmp_path):
    other = database(tmp_path, threads=1, ratings=RATINGS[RATINGS.user_id > 40][::-1])
    other.load(ratings=RATINGS[RATINGS.user_id <= 40])
    assert seen_by_fits(other, last=2)[0].equals(seen_by_fits(loaded, last=2)[0])
    first, second = (
        seen_by_fits(loaded, split="random", test_share=0.25, seed=seed)[0] for seed in (0, 1)
    )
    assert first.sum() == second.sum() == 0.75 * len(RATINGS)
    assert (first & second).mean() == pytest.approx(0.75**2, abs=0.04)


def test_a_rating_in_both_given_files_is_kept_from_the_fit(loaded, tmp_path):
    RATINGS[:900].to_csv(tmp_path / "a.base", sep="\t", header=False, index=False)
    RATINGS[800:].to_csv(tmp_path / "a.test", sep=";", index=False)
    with (tmp_path / "a.test").open("a") as file:
        file.write("1;1;45;1000000000\n")
    seen = []
    found = spy_on(loaded, seen.append, train=tmp_path / "a.base", test=tmp_path / "a.test")
    assert set(seen[0].ratings.data) == set(RATINGS.rating[:800])
    assert "gave up: 100" in found.attrs["method"]
    assert "Bad test rows left out: 1. The first is a.test, line 562" in found.attrs["method"]


@pytest.mark.parametrize("repeat", [False, True])
def test_filters_drop_users_then_items_once_or_to_a_core(loaded, repeat):
    left, before = RATINGS[RATINGS.rating >= 2], None
    while before is None or (repeat and len(left) < before):
        before = len(left)
        left = left[left.groupby("user_id").rating.transform("size") >= 7]
        left = left[left.groupby("item_id").rating.transform("size") >= 8]
    seen = []
    counts = spy_on(
        loaded,
        seen.append,
        binarize=True,
        min_user_ratings=7,
        min_item_ratings=8,
        repeat_filters=repeat,
    ).attrs["counts"]
    assert counts["training_ratings"] + counts["test_ratings"] == len(left)
    assert seen[0].implicit
    assert set(seen[0].ratings.data) == {1}


def test_tags_from_the_test_part_do_not_reach_a_fit(tmp_path):
    oldest, newest = (RATINGS.sort_values("timestamp").iloc[end] for end in (0, -1))
    tags = [
        (oldest.user_id, oldest.item_id, "early", oldest.timestamp),
        (oldest.user_id, oldest.item_id, "late", newest.timestamp),
        (newest.user_id, newest.item_id, "hidden", oldest.timestamp),
        (999, newest.item_id, "shared", oldest.timestamp),
        (newest.user_id, newest.item_id, "shared", oldest.timestamp),
    ]
    tags = pd.DataFrame(tags, columns=["user_id", "item_id", "tag", "timestamp"])
    tags = tags.astype(dict.fromkeys(["user_id", "item_id", "timestamp"], int))
    db = database(tmp_path, ratings=RATINGS, items=ITEMS, tags=tags)
    words = []
    spy_on(db, lambda data: words.extend(" ".join(data.item_text(["tags"])).split()))
    assert sorted(words) == ["early", "shared"]
