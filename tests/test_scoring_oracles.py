"""Summaries and scoring macros against plain pandas, on random data."""

import itertools

import numpy as np
import pandas as pd
import pytest
from support import rows

import recdb


@pytest.fixture(scope="module", params=[1, 2])
def case(request, tmp_path_factory):
    """A database, and its ratings as a dense users × items frame."""
    random = np.random.default_rng(request.param)
    low, high = [(1, 5), (-10, 10)][request.param - 1]
    # Some users rate one or two items and some most: co_ratings counts the two kinds differently.
    chance = random.beta(0.4, 2.5, (70, 1)) * np.ones(45)
    users, items = np.nonzero(random.random(chance.shape) < chance)
    ratings = pd.DataFrame({"user_id": users * 3, "item_id": 500 - items * 7})
    ratings["rating"] = random.integers(low * 2, high * 2 + 1, len(users)) / 2
    with recdb.connect(tmp_path_factory.mktemp("oracle") / "core.duckdb") as db:
        db.load(ratings=ratings.sample(frac=1, random_state=0), scale=(low, high))
        db.refresh(min_co_ratings=2)
        yield db, ratings.pivot(index="user_id", columns="item_id", values="rating")


def served(db, model):
    """The model's own scores of all items, as users × items."""
    found = db.sql(
        "from user_stats, recommend(user_id, 999, $m, include_seen := true) where source = $m",
        {"m": model},
    )
    return found.pivot(index="user_id", columns="item_id", values="score")


def assert_equal(found, expected):
    expected = expected.dropna(how="all").dropna(how="all", axis=1)
    assert expected.size > 100
    pd.testing.assert_frame_equal(
        found, expected, check_like=True, check_names=False, check_dtype=False, atol=1e-4
    )


def weights(db, kind, model, ids):
    found = db.sql(f"from {kind}_similarity where model_name = ?", [model])
    square = found.pivot(index=f"{kind}_id", columns=f"other_{kind}_id", values="similarity")
    return square.reindex(index=ids, columns=ids)


def weighted_sums(left, right):
    """left @ right, and NaN where no term has both factors."""
    terms = left.notna().astype(int) @ right.notna().astype(int)
    return (left.fillna(0) @ right.fillna(0)).where(terms > 0)


def test_stats(case):
    db, dense = case
    for kind, frame in (("item", dense), ("user", dense.T)):
        found = db.sql(f"from {kind}_stats order by 1").set_index(f"{kind}_id")
        np.testing.assert_allclose(found, frame.agg(["count", "mean", "std"]).T)


def test_co_ratings_from_sql_from_the_kernel_and_live(case):
    db, dense = case
    counts = dense.notna().astype(int).T @ dense.notna().astype(int)
    expected = {(a, b, counts[a][b]) for a, b in itertools.permutations(counts, 2) if counts[a][b]}
    assert set(rows(db.sql("from co_ratings"))) == {row for row in expected if row[2] >= 2}
    live = "select a.item_id, b.item_id, co_rating_count from items a, co_rated(a.item_id, 99) b"
    assert set(rows(db.sql(live))) == expected
    by_kernel = "select item_id, other_item_id, co_rating_count from item_similarity"
    assert set(rows(db.sql(f"{by_kernel} where model_name = 'also_rated'"))) == expected


def test_the_threshold_rises_until_few_items_qualify(case):
    db, dense = case
    db.refresh(max_co_rated_items=20)
    threshold = db.sql("from settings").co_rating_threshold[0]
    assert (dense.count() >= threshold).sum() <= 20 < (dense.count() >= threshold - 1).sum()
    db.refresh(max_co_rated_items=2000)


def test_rankings(case):
    db, dense = case
    assert_equal(served(db, "popular"), dense.fillna(0) * 0 + dense.count())
    damped = (dense.sum() + 10 * dense.stack().mean()) / (dense.count() + 10)
    assert_equal(served(db, "top_rated"), dense.fillna(0) * 0 + damped)


def test_item_neighbours_sum(case):
    db, dense = case
    db.train("item_knn", "sum", similarity="pearson", scoring="sum", neighbors=6)
    assert_equal(
        served(db, "sum"), weighted_sums(dense, weights(db, "item", "sum", dense.columns).T)
    )


def test_user_neighbours_sum(case):
    db, dense = case
    db.train("user_knn", "user_sum", similarity="cosine", scoring="sum", neighbors=6)
    linked = weights(db, "user", "user_sum", dense.index)
    assert_equal(served(db, "user_sum"), weighted_sums(linked, dense))
    nearest = db.similar_users(dense.index[0], model="user_sum")
    np.testing.assert_allclose(nearest.score, linked.iloc[0].nlargest(len(nearest)))


def test_centered_sum_counts_low_ratings_against(case):
    db, dense = case
    low, high = rows(db.sql("select scale_low, scale_high from settings"))[0]
    center = low + 0.35 * (high - low)
    votes = ((dense - center) / (high - center)).clip(-1, 1)
    linked = weights(db, "item", "item_knn", dense.columns)
    assert_equal(served(db, "item_knn"), weighted_sums(votes, linked.T))


@pytest.mark.parametrize("kind", ["item", "user"])
def test_weighted_means_and_their_predictions(case, kind):
    db, dense = case
    name = f"{kind}_mean"
    db.train(f"{kind}_knn", name, scoring="weighted_mean", neighbors=6, damping=0.3)
    mean = db.predict("nobody", "nothing", name)
    item_bias = pd.Series({item: db.predict("nobody", item, name) - mean for item in dense})
    user_bias = pd.Series({user: db.predict(user, "nothing", name) - mean for user in dense.index})
    baseline = (dense.fillna(0) * 0 + mean + item_bias).add(user_bias, axis=0)
    surprise = dense - baseline
    if kind == "item":
        linked = weights(db, kind, name, dense.columns).T
        pull, weight = weighted_sums(surprise, linked), weighted_sums(dense * 0 + 1, linked.abs())
    else:
        linked = weights(db, kind, name, dense.index)
        pull, weight = weighted_sums(linked, surprise), weighted_sums(linked.abs(), dense * 0 + 1)
    expected = baseline + pull / (0.3 + weight)
    assert_equal(served(db, name), expected)
    assert_equal(predictions(db, name), clipped(db, expected.fillna(baseline)))


def predictions(db, model):
    found = db.sql(
        "select user_id, item_id, predict(user_id, item_id, ?) as rating from users, items", [model]
    )
    return found.pivot(index="user_id", columns="item_id", values="rating")


def clipped(db, frame):
    return frame.clip(*rows(db.sql("select scale_low, scale_high from settings"))[0])


def test_factors(case):
    db, _ = case
    users, items = (
        db.sql(f"from {kind}_factors where model_name = 'svd' order by 2").set_index(f"{kind}_id")
        for kind in ("user", "item")
    )
    left, right = np.stack(users.factors), np.stack(items.factors)
    mean = db.models().set_index("model_name").global_mean["svd"]
    scores = mean + users.bias.to_numpy()[:, None] + items.bias.to_numpy() + left @ right.T
    expected = pd.DataFrame(scores, users.index, items.index)
    assert_equal(served(db, "svd"), expected)
    assert_equal(predictions(db, "svd"), clipped(db, expected))

    for vectors, similar in ((left, db.similar_users), (right, db.similar_items)):
        unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        first = (users if vectors is left else items).index[0]
        found = similar(first, n=5, model="svd")
        np.testing.assert_allclose(found.score, -np.sort(-unit[1:] @ unit[0])[:5], atol=1e-5)


def test_the_rating_matrix(case):
    db, dense = case
    matrix, user_ids, item_ids = db.rating_matrix()
    assert (list(user_ids), list(item_ids)) == (list(dense.index), list(dense.columns))
    assert matrix.nnz == dense.count().sum()
    np.testing.assert_array_equal(matrix.toarray(), dense.fillna(0))
