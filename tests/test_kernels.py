"""The models' arithmetic, on arrays: against dense oracles, on odd data, on any threads."""

import subprocess
import sys
from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter
from scipy.sparse import csr_array

from recdb.errors import UnsuitableDataError
from recdb.kernels.item_weights import ease_weights
from recdb.kernels.threads import in_parallel, limit_threads
from recdb.models import algorithms, configure
from recdb.shapes import (
    Factors,
    FoldIn,
    ItemNeighbors,
    ItemRanking,
    TrainingData,
    pair_estimates,
    pair_scores,
    top_lists,
)

QUICK = {"bayesian_mf": {"samples": 10}}
FACTOR_MODELS = ["svd", "als", "nmf", "bayesian_mf", "ials", "truncated_svd"]
NO = np.nan


def training_data(table, implicit=False, times=None):
    """From users × items with NaN for no rating."""
    table = np.asarray(table, float)
    rated = np.nonzero(~np.isnan(table))
    ratings = csr_array((table[rated].astype(np.float32), rated), shape=table.shape)
    scale = None if implicit else (np.nanmin(table), np.nanmax(table))
    times = np.random.default_rng(0).random(table.shape) if times is None else times
    texts = [f"kind{item % 2} sort{item % 7}" for item in range(table.shape[1])]
    return TrainingData(ratings, scale, times[rated], ("genres",), lambda fields: texts)


def two_tastes(users, items, density, seed=0):
    """Even users like even items, and odd users odd ones. Nobody rated the last item."""
    rng = np.random.default_rng(seed)
    match = np.add.outer(np.arange(users), np.arange(items)) % 2 == 0
    table = np.where(match, 4.0, 1.0) + rng.integers(0, 2, match.shape)
    unrated = rng.random(match.shape) > density * np.where(match, 1, 0.3)
    unrated[np.arange(users), rng.integers(0, items - 1, users)] = False
    unrated[:, -1] = True
    return np.where(unrated, NO, table)


def fit(algorithm, data, **settings):
    return configure(algorithm, QUICK.get(algorithm, {}) | settings).fit(data)


def dense_scores(shape, table):
    """Every score by the formulas in the shapes' docstrings."""
    if isinstance(shape, ItemRanking):
        return np.tile(shape.scores, (len(table), 1))
    if isinstance(shape, Factors):
        biases = shape.global_mean + shape.user_bias[:, None].astype(float) + shape.item_bias
        products = shape.user_factors.astype(float) @ shape.item_factors.T
        return np.where(shape.known_items, biases + products, NO)

    def through(values, links):
        if isinstance(shape, ItemNeighbors):
            return values @ (links.T if shape.per_candidate else links)
        return links @ values

    rated, matrix = ~np.isnan(table) * 1.0, shape.lists.matrix().astype(float)
    weights = matrix.toarray()
    matrix.data[:] = 1
    linked = through(rated, matrix.toarray()) > 0
    if (vote := shape.vote) is None:
        base = shape.baseline
        usual = base.global_mean + base.item_bias.astype(float)
        bias = np.nansum(table - usual, axis=1) / (base.user_damping + rated.sum(axis=1))
        usual = usual + bias[:, None]
        pull = through(np.nan_to_num(table - usual), weights)
        return np.where(linked, usual + pull / (base.damping + through(rated, abs(weights))), NO)
    votes = np.clip((table - vote.center) * vote.slope, vote.low, vote.high)
    scores = through(np.nan_to_num(votes), weights)
    if isinstance(shape, ItemNeighbors):
        scores /= rated.sum(axis=1, keepdims=True) ** shape.history_power
        if shape.prior is not None:
            scores, linked = scores + np.nan_to_num(shape.prior), linked | ~np.isnan(shape.prior)
    return np.where(linked, scores, NO)


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [
        ("top_rated", {"min_ratings": 2}),
        ("also_rated", {"neighbors": 4}),
        ("hybrid", {"neighbors": 4}),
        ("item_knn", {"neighbors": 9, "similarity": "pearson", "scoring": "sum"}),
        ("item_knn", {"neighbors": 9, "scoring": "weighted_mean"}),
        ("user_knn", {"neighbors": 5}),
        ("user_knn", {"neighbors": 5, "scoring": "weighted_mean"}),
        ("svd", {"factors": 5}),
        ("truncated_svd", {"factors": 5}),
    ],
)
@given(
    seed=st.integers(0, 10**6),
    items=st.sampled_from([12, 60, 600]),
    n=st.sampled_from([1, 5, 70]),
    include_seen=st.booleans(),
)
def test_scorers_match_a_dense_oracle(algorithm, settings, seed, items, n, include_seen):
    rng, table = np.random.default_rng(seed), two_tastes(25, items, 0.2, seed)
    data = training_data(table)
    shape = fit(algorithm, data, **settings)
    expected = dense_scores(shape, table)

    pairs = rng.integers(0, 25, 300), rng.integers(0, items, 300)
    found = pair_scores(shape, data.ratings, *pairs, data.ratings)
    np.testing.assert_allclose(found, expected[pairs], atol=1e-8)

    users, allowed = rng.permutation(25)[:10], rng.random(items) < 0.8
    lists = top_lists(shape, data.ratings[users], users, n, allowed, include_seen, data.ratings)
    expected[~(allowed & (include_seen | np.isnan(table)))] = NO
    for row, chosen, scores in zip(expected[users], *lists, strict=True):
        best = np.append(-np.sort(-row), [NO] * n)[:n]
        np.testing.assert_allclose(scores, best, atol=1e-5)
        np.testing.assert_allclose(np.append(row, NO)[chosen], best, atol=1e-5)
        if not isinstance(shape, Factors):
            assert (
                list(chosen[chosen >= 0])
                == list(np.argsort(-row.round(9), kind="stable"))[: np.count_nonzero(chosen >= 0)]
            )


@pytest.mark.parametrize("algorithm", algorithms())
def test_threads_do_not_change_the_model(algorithm):
    data = training_data(two_tastes(500, 800, 0.15))
    shapes = []
    for threads in (1, 3):
        with limit_threads(threads):
            shapes.append(asdict(fit(algorithm, data)))
    np.testing.assert_equal(*shapes)


ODD_TABLES = {
    "one rating": [[3]],
    "one user": [[1, 5, NO, 3]],
    "one item": [[1], [5], [3]],
    "all equal": [[4, 4, NO], [NO, 4, 4], [4, NO, 4]],
    "all zero": [[0, 0, NO], [NO, 0, 0]],
    "nothing shared": [[1, NO, NO], [NO, 5, NO]],
    "negative": [[-10, -3, NO], [-1, NO, -7], [-2, -9, -4]],
    "huge": [[0, 350_000, NO], [1e9, NO, 1], [7, 2, 1e6]],
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("algorithm", algorithms())
@pytest.mark.parametrize("name", ODD_TABLES)
def test_odd_data_gives_finite_numbers(algorithm, name):
    for implicit in (False, True)[: 1 if name == "negative" else 2]:
        data = training_data(ODD_TABLES[name], implicit)
        if implicit and algorithm in ("top_rated", "svd", "als", "nmf", "bayesian_mf"):
            with pytest.raises(UnsuitableDataError, match="implicit"):
                fit(algorithm, data)
            continue
        shape = fit(algorithm, data)
        users = np.arange(data.ratings.shape[0])
        items, scores = top_lists(shape, data.ratings, users, 3, None, True, data.ratings)
        assert np.isfinite(scores[items >= 0]).all()
        if isinstance(shape, Factors):
            numbers = [shape.user_factors, shape.item_factors, *shape.fold_in(data.ratings)]
            assert all(np.isfinite(part).all() for part in numbers)
        elif not isinstance(shape, ItemRanking):
            assert np.isfinite(shape.lists.weights).all()


@pytest.mark.parametrize("algorithm", sorted(algorithms().keys() - {"content"}))
def test_no_ratings_is_refused(algorithm):
    with pytest.raises(UnsuitableDataError, match="no ratings"):
        fit(algorithm, TrainingData(csr_array((0, 3), dtype=np.float32), (1, 5)))


@pytest.mark.parametrize("algorithm", ["svd", "als", "bayesian_mf", "item_knn", "user_knn"])
def test_estimates_follow_a_change_of_scale(algorithm):
    table = two_tastes(60, 40, 0.5)
    pairs = np.arange(39), np.arange(39)
    stars, percent = (
        pair_estimates(fit(algorithm, data), data.ratings, *pairs)
        for data in (training_data(table), training_data(25 * table - 60))
    )
    np.testing.assert_allclose((percent + 60) / 25, stars, atol=0.05)


@pytest.mark.parametrize("algorithm", FACTOR_MODELS)
def test_folding_in_follows_likes_and_dislikes(algorithm):
    data = training_data(two_tastes(200, 61, 0.6))
    shape = fit(algorithm, data, factors=4)
    adapter = TypeAdapter(FoldIn)
    stored = replace(shape, folding=adapter.validate_json(adapter.dump_json(shape.folding)))

    visitors = training_data([[rating, NO] * 3 + [NO] * 55 for rating in (5, 1)])
    scores = stored.fold_in(visitors.ratings)[0] @ shape.item_factors.T
    lover, hater = scores[:, 6:60:2].mean(axis=1) - scores[:, 7:60:2].mean(axis=1)
    assert lover > 0 > hater

    vectors, biases = stored.fold_in(data.ratings)
    refolded = replace(shape, user_factors=vectors, user_bias=biases)
    both = [dense_scores(model, None)[:, :-1].ravel() for model in (shape, refolded)]
    assert np.corrcoef(both)[0, 1] > 0.95


@pytest.mark.parametrize("size", [(700, 500), (100, 500), (30, 7)])
def test_ease_weights_are_the_closed_form(size):
    rng = np.random.default_rng(0)
    votes = rng.uniform(-0.5, 1, size) * (rng.random(size) < 0.2)
    inverse = np.linalg.inv(votes.T @ votes + 10 * np.eye(size[1]))
    expected = np.eye(size[1]) - inverse / inverse.diagonal()

    matrix = csr_array(votes, dtype=np.float32)
    np.testing.assert_allclose(ease_weights(matrix, 10, 0).toarray(), expected, atol=1e-5)
    largest = np.sort(abs(ease_weights(matrix, 10, 3).toarray()))[:, -4:]
    np.testing.assert_allclose(largest, np.sort(abs(expected))[:, -4:] * [0, 1, 1, 1], atol=1e-5)


def test_the_singular_values_worked_by_hand():
    table = [[37, 37, 45, 45], [12, 23, 2, 53], [17, 46, 3, 41], [7, 65, 49, 45]]
    values = [142.881312, 39.876832, 28.977014, 14.970024]
    whole, cut = (fit("truncated_svd", training_data(table), factors=rank) for rank in (4, 2))
    assert whole.details["singular_values"] == pytest.approx(values)
    assert cut.details["singular_values"] == pytest.approx(values[:2])
    np.testing.assert_allclose(dense_scores(whole, None), table, atol=1e-4)


def test_nmf_has_no_negative_factor():
    shape = fit("nmf", training_data(two_tastes(60, 40, 0.5) - 3))
    assert min(shape.user_factors.min(), shape.item_factors.min()) >= 0


def test_one_busy_user_does_not_set_the_trend():
    table, times = np.full((41, 500), NO), np.zeros((41, 500))
    table[:40, 0], times[:40, 0] = 5, np.arange(40)
    table[:10, 1], times[:10, 1] = 5, 50 + np.arange(10)
    table[40, 2:], times[40, 2:] = 5, 100 + np.arange(498)
    scores = fit("trending", training_data(table, times=times)).scores
    assert list(np.argsort(-scores)[:2]) == [1, 0]


def test_hybrid_without_times_is_ease():
    data = replace(training_data(two_tastes(60, 40, 0.5)), times=None)
    np.testing.assert_equal(asdict(fit("hybrid", data)), asdict(fit("ease", data)))
    with pytest.raises(UnsuitableDataError, match="timestamps"):
        fit("trending", data)


def test_a_failed_task_fails_the_whole():
    with limit_threads(3), pytest.raises(ZeroDivisionError):
        in_parallel(lambda number: 1 / number, range(-20, 20))


def test_heavy_libraries_load_only_when_needed():
    program = """
import sys, recdb.shapes
assert "numba" not in sys.modules
from recdb.models import algorithms
assert algorithms() and "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
