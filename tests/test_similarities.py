"""Each similarity against a naive oracle, on random ratings and on examples worked by hand."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from recdb.errors import UnsuitableDataError
from recdb.kernels.similarity import Measure, nearest_columns
from recdb.models import configure
from recdb.shapes import NeighborLists, TrainingData, pair_scores

SIMILARITIES = ["pearson", "cosine", "adjusted_cosine", "jaccard", "baseline_cosine"]
SCALES = [np.arange(1, 11) / 2, np.arange(11.0), np.arange(-2.0, 3), np.array([-9.3, 0.7, 6.1])]


def training_data(table, **more):
    """From users × items with NaN for no rating."""
    table = np.asarray(table, float)
    rated = np.nonzero(~np.isnan(table))
    ratings = csr_array((table[rated].astype(np.float32), rated), shape=table.shape)
    return TrainingData(ratings, (np.nanmin(table), np.nanmax(table)), **more)


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    shape = draw(st.integers(3, 40)), draw(st.integers(3, 60))
    scale = SCALES[draw(st.integers(0, len(SCALES) - 1))]
    table = rng.choice(scale, shape)
    table[rng.random(shape) > draw(st.sampled_from([0.04, 0.3, 0.9]))] = np.nan
    table[np.arange(shape[0]), rng.integers(0, shape[1], shape[0])] = rng.choice(scale, shape[0])
    table[0, :2] = scale[0], scale[-1]
    return pd.DataFrame(table)


def dense(lists, values=None):
    size = len(lists.starts) - 1
    table = np.full((size, size), np.nan)
    rows = np.repeat(np.arange(size), np.diff(lists.starts))
    table[rows, lists.others] = lists.weights if values is None else values
    assert np.count_nonzero(~np.isnan(table)) == len(rows)
    return table


def centered(table, similarity, baseline):
    if similarity == "adjusted_cosine":
        return table.sub(table.mean(axis=1), axis=0).round(9)
    if similarity == "baseline_cosine":
        above = table - baseline.global_mean - baseline.item_bias
        user_bias = above.sum(axis=1) / (above.count(axis=1) + baseline.user_damping)
        return above.sub(user_bias, axis=0) + np.nanstd(table) / 2
    return table


def oracle(table, similarity):
    """The similarities and the overlaps of the columns."""
    rated = table.notna().to_numpy(float)
    overlaps, values = rated.T @ rated, table.fillna(0).to_numpy()
    with np.errstate(invalid="ignore"):
        if similarity == "pearson":
            found = table.corr().to_numpy(copy=True)
        elif similarity == "jaccard":
            found = overlaps / (rated.sum(axis=0)[:, None] + rated.sum(axis=0) - overlaps)
        else:
            units = values / np.linalg.norm(values, axis=0)
            found = units.T @ units
    np.fill_diagonal(found, np.nan)
    return found, overlaps


@pytest.mark.parametrize("algorithm", ["item_knn", "user_knn"])
@pytest.mark.parametrize("similarity", SIMILARITIES)
@given(table=tables(), least=st.integers(1, 3), shrinkage=st.sampled_from([0, 7]))
def test_every_pair_matches_the_oracle(algorithm, similarity, table, least, shrinkage):
    settings = {"similarity": similarity, "min_co_ratings": least, "shrinkage": shrinkage}
    shape = configure(algorithm, settings | {"neighbors": 0}).fit(training_data(table))

    values = centered(table, similarity, shape.baseline)
    expected, overlaps = oracle(values if algorithm == "item_knn" else values.T, similarity)
    overlaps[overlaps < least] = np.nan
    expected *= overlaps / (overlaps + shrinkage)
    np.testing.assert_allclose(dense(shape.lists), expected, atol=1e-4)
    counts = dense(shape.lists, shape.lists.co_counts)
    np.testing.assert_array_equal(counts, np.where(np.isnan(expected), np.nan, overlaps))


@pytest.mark.parametrize("name", ["pearson", "cosine", "jaccard", "overlap", "lift"])
@given(table=tables(), keep=st.integers(1, 8))
def test_short_lists_keep_the_best_with_ties_to_the_most_rated(name, table, keep):
    ratings = training_data(table).ratings
    everything = dense(NeighborLists(*nearest_columns(ratings, Measure(name), 0)))
    kept = dense(NeighborLists(*nearest_columns(ratings, Measure(name), keep)))

    for row, found in zip(everything, kept, strict=True):
        order = np.lexsort((-table.count(), -row))[:keep]
        assert set(np.flatnonzero(~np.isnan(found))) == set(order[~np.isnan(row[order])])


@given(table=tables())
def test_one_block_against_another_is_that_part_of_the_whole(table):
    ratings, split = training_data(table).ratings, table.shape[1] // 2
    whole = dense(NeighborLists(*nearest_columns(ratings, Measure("cosine"), 0)))
    across = dense(NeighborLists(*nearest_columns(ratings, Measure("cosine"), 0, split=split)))

    whole[:split, :split] = whole[split:, split:] = np.nan
    np.testing.assert_array_equal(across, whole)


@pytest.mark.parametrize("measure", ["count", "lift"])
@given(table=tables())
def test_also_rated_counts_shared_raters(measure, table):
    settings = {"measure": measure, "neighbors": 0, "min_co_ratings": 1}
    shape = configure("also_rated", settings).fit(training_data(table))

    _, expected = oracle(table, "jaccard")
    np.fill_diagonal(expected, 0)
    expected[expected == 0] = np.nan
    if measure == "lift":
        expected *= len(table) / np.outer(table.count(), table.count()).clip(1)
    np.testing.assert_allclose(dense(shape.lists), expected, rtol=1e-6)


def test_the_cosine_worked_by_hand():
    data = training_data([[1, 2], [1, np.nan], [1, 1]])
    shape = configure("item_knn", {"similarity": "cosine", "shrinkage": 0}).fit(data)
    assert shape.lists.weights == pytest.approx([0.774597] * 2, abs=1e-6)


@pytest.mark.parametrize(("similarities", "score"), [((0.1, 0.2), 0.8), ((0.9, 0.8), 4.2)])
def test_the_sum_worked_by_hand(similarities, score):
    data = training_data([[2, 3, np.nan]])
    shape = configure("item_knn", {"scoring": "sum"}).fit(data)
    lists = NeighborLists(np.array([0, 0, 0, 2]), np.array([0, 1]), np.float32(similarities))
    assert pair_scores(replace(shape, lists=lists), data.ratings, [0], [2]) == pytest.approx(score)


def described(texts, ratings=None):
    ratings = csr_array((0, len(texts)), dtype=np.float32) if ratings is None else ratings
    return TrainingData(ratings, None, text_fields=("genres",), item_text=lambda fields: texts)


def test_content_needs_no_users():
    data = described(["space war", "space space opera", "", "the romance"])
    shape = configure("content", {"weighting": "count"}).fit(data)

    expected = np.full((4, 4), np.nan)
    expected[0, 1] = expected[1, 0] = 2 / (2 * 5) ** 0.5
    np.testing.assert_allclose(dense(shape.lists), expected, rtol=1e-6)


def test_content_breaks_ties_toward_the_most_rated_then_the_first():
    ratings = csr_array(np.float32([[0, 0, 0, 1, 1], [0, 0, 0, 0, 1]]))
    shape = configure("content", {"neighbors": 3}).fit(described(["drama"] * 5, ratings))
    lists = [list(np.flatnonzero(row > 0)) for row in dense(shape.lists)]
    assert lists == [[1, 3, 4], [0, 3, 4], [0, 3, 4], [0, 1, 4], [0, 1, 3]]


def test_content_lists_the_fields_when_one_is_unknown():
    with pytest.raises(UnsuitableDataError, match=r"'plot'.*genres"):
        configure("content", {"fields": "genres,plot"}).fit(described(["drama"]))
