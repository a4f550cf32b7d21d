"""Each metric against trec_eval or scikit-learn, on what a database of the training part serves."""

import numpy as np
import pandas as pd
import pytest
import pytrec_eval
from scipy.stats import bootstrap
from sklearn.metrics import mean_absolute_error, root_mean_squared_error
from sklearn.metrics.pairwise import cosine_distances
from support import planted, with_text_ids

import recdb

COLUMNS = ["user_id", "item_id", "rating"]


def random_case(seed):
    """Training and test parts with cold users and items, and one item that nothing describes."""
    random = np.random.default_rng(seed)
    ratings, items = planted(seed)
    ratings["rating"] = random.integers(1, 6, len(ratings))
    items = items[items.item_id != 7]
    hidden = (random.random(len(ratings)) < 0.35) | (ratings.user_id <= 3)
    hidden |= ratings.item_id.isin([7, 8])
    if seed % 2:
        ratings, items = with_text_ids(ratings, items)
    return ratings[~hidden], ratings[hidden], items


def trec_eval(lists, test, k):
    """A row for each user with a relevant rating."""
    liked = test[test.rating >= 4].groupby("user_id").item_id
    relevant = {str(user): dict.fromkeys(map(str, items), 1) for user, items in liked}
    run = {
        str(user): {str(item): -rank for rank, item in enumerate(items)}
        for user, items in lists.groupby("user_id").item_id
    }
    names = {
        f"ndcg_cut_{k}": "ndcg",
        f"P_{k}": "precision",
        f"recall_{k}": "recall",
        f"map_cut_{k}": "map",
        "recip_rank": "mrr",
        f"success_{k}": "hit_rate",
    }
    scores = pytrec_eval.RelevanceEvaluator(relevant, set(names)).evaluate(run)
    return pd.DataFrame(scores).T.rename(columns=names).add_suffix(f"@{k}")


def diversity(lists, vectors):
    distances = (
        cosine_distances(vectors.reindex(items, fill_value=0))[np.triu_indices(len(items), 1)]
        for _, items in lists.groupby("user_id").item_id
    )
    return np.mean([each.mean() for each in distances])


def figures(found, model):
    return found[found.model == model].set_index("metric")


@pytest.mark.parametrize(
    ("seed", "model", "settings", "k", "include_cold"),
    [
        (0, "svd", {"factors": 8}, 10, False),
        (1, "item_knn", {"neighbors": 2}, 25, True),
        (2, "user_knn", {}, 3, True),
    ],
)
def test_every_metric_equals_an_independent_library(
    tmp_path, seed, model, settings, k, include_cold
):
    train, test, items = random_case(seed)
    db = recdb.connect(tmp_path / "training.duckdb")
    db.load(ratings=train, items=items)
    db.train(model, **settings)
    found = db.evaluate([model], test=test, k=k, include_cold=include_cold, details=True)

    returning = test.user_id.isin(train.user_id)
    judged = test[(test.rating >= 4) & (returning | include_cold)].user_id.unique()
    lists = db.sql(
        "select user_id, listed.* from judged, recommend(user_id, n := $k, model := $model) listed"
        " order by user_id, rank",
        {"k": k, "model": model},
        tables={"judged": pd.DataFrame({"user_id": judged})},
    )
    pairs = db.sql(
        "select rating, predict(user_id, item_id, $model) as guess from test",
        {"model": model},
        tables={"test": test},
    )
    raters = lists.item_id.map(train.item_id.value_counts()).fillna(1)
    expected = {
        **trec_eval(lists, test, k).mean(),
        f"coverage@{k}": lists.item_id.nunique() / len(items),
        f"novelty@{k}": -np.log2(raters / train.user_id.nunique()).mean(),
        f"diversity@{k}": diversity(lists, items.set_index("item_id").genres.str.get_dummies()),
        f"fallback@{k}": (lists.source != model).mean(),
        "rmse": root_mean_squared_error(pairs.rating, pairs.guess),
        "mae": mean_absolute_error(pairs.rating, pairs.guess),
    }
    assert figures(found, model).value[list(expected)].to_dict() == pytest.approx(expected)

    cold_items = test[~test.item_id.isin(train.item_id)]
    assert found.attrs["counts"] == {
        "training_ratings": len(train),
        "training_users": train.user_id.nunique(),
        "training_items": train.item_id.nunique(),
        "test_ratings": len(test),
        "test_users": test.user_id.nunique(),
        "judged_users": len(judged),
        "cold_users": 3,
        "cold_user_ratings": (~returning).sum(),
        "cold_items": 2,
        "cold_item_ratings": len(cold_items),
    }
    assert f"3 of {test.user_id.nunique()} test users" in found.attrs["evaluation"]
    assert (f"cold_ndcg@{k}" in set(found.metric)) != include_cold


def test_intervals_are_a_paired_bootstrap_and_diversity_needs_no_genres(tmp_path):
    ratings, _ = planted()
    test = ratings.sample(frac=0.3, random_state=0)
    train = ratings.drop(test.index)
    db = recdb.connect(tmp_path / "training.duckdb")
    db.load(ratings=train)
    db.train("ease")
    db.train("popular")
    found = figures(db.evaluate("ease", test=test, details=True), "ease")

    lists = db.recommend_many(test[test.rating >= 4].user_id.unique(), model="ease")
    ease = trec_eval(lists, test, 10)["ndcg@10"]
    popular = trec_eval(db.recommend_many(model="popular"), test, 10)["ndcg@10"]
    for metric, gains in (("ndcg@10", ease), ("ndcg@10 minus popular", ease - popular)):
        low, high = bootstrap([gains], np.mean, method="percentile", rng=0).confidence_interval
        assert found.value[metric] == pytest.approx(gains.mean())
        assert list(found.loc[metric, ["low", "high"]]) == pytest.approx(
            [low, high], abs=(high - low) / 15
        )
    raters = pd.crosstab(train.item_id, train.user_id)
    assert found.value["diversity@10"] == pytest.approx(diversity(lists, raters))


def by_hand(tmp_path, train, test, **options):
    """User 99 has rated items 1 to 20, so `popular` lists those that others lack, by id."""
    train = [*train, *((99, item, 5) for item in range(1, 21))]
    found = recdb.connect(tmp_path / "absent.duckdb").evaluate(
        "popular",
        train=pd.DataFrame(train, columns=COLUMNS),
        test=pd.DataFrame(test, columns=COLUMNS),
        **options,
    )
    assert not list(tmp_path.iterdir())
    return figures(found, "popular").value


def test_one_relevant_item_found_in_ten(tmp_path):
    found = by_hand(tmp_path, [(1, 20, 5)], [(1, 4, 4), (1, 5, 3)])
    assert (found["precision@10"], found["recall@10"], found["mrr@10"]) == (0.1, 1, 0.25)


def test_a_perfect_list_longer_than_k_has_ndcg_1(tmp_path):
    found = by_hand(tmp_path, [(1, 20, 5)], [(1, item, 5) for item in range(1, 16)])
    assert found["ndcg@10"] == 1


def test_an_empty_list_counts_as_zero(tmp_path):
    found = by_hand(tmp_path, [(1, 20, 5)], [(1, 1, 5), (99, 21, 5)])
    assert (found["recall@10"], found["ndcg@10"], found["hit_rate@10"]) == (0.5, 0.5, 0.5)


def test_the_relevant_rating_follows_the_scale_and_can_be_set(tmp_path):
    train, test = [(1, 19, 10), (1, 20, 9), (2, 20, 8)], [(1, 1, 7), (1, 2, 8)]
    assert by_hand(tmp_path, train, test)["mrr@10"] == 0.5
    assert by_hand(tmp_path, train, test, relevant=7)["mrr@10"] == 1
