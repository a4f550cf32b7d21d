"""Values that were worked out from the public data sets with pandas and scikit-learn."""

import json

import numpy as np
import pandas as pd
import pytest
from support import cli, copy_of, rows

import recdb

PLAIN = {"neighbors": 0, "shrinkage": 0}


def assert_list(found, expected, digits):
    assert list(found.item_id) == list(expected)
    np.testing.assert_allclose(found.score, list(expected.values()), atol=0.6 * 10**-digits)


@pytest.fixture
def new(tmp_path):
    with recdb.connect(tmp_path / "new.duckdb") as db:
        yield db


def test_the_course_copy(public_data, new):
    new.load(public_data / "ml-100k-course")
    assert list(new.top_items(5).rating_count) == [584, 509, 508, 507, 485]
    new.train("item_knn")
    assert set(new.similar_items("Star Wars", n=2).item_id) == {172, 181}
    assert new.similar_items("Star Wars", n=20).co_rating_count.min() > 50

    new.train("item_knn", "pearson", similarity="pearson", **PLAIN)
    options = {"n": 4, "model": "pearson", "min_ratings": 101}
    liar_liar = {29: 0.516968, 72: 0.484650, 926: 0.472681, 1016: 0.469828}
    assert_list(new.similar_items("Liar Liar", **options), liar_liar, 6)
    star_wars = {172: 0.748353, 181: 0.672556, 174: 0.536117, 249: 0.377433}
    assert_list(new.similar_items(50, **options), star_wars, 6)


def test_ml_100k_summaries(ml_100k):
    pairs = ml_100k.sql("from co_ratings").set_index(["item_id", "other_item_id"]).co_rating_count
    assert (pairs[50, 181], pairs[172, 50], len(pairs)) == (480, 345, 2 * 419_789)
    assert rows(ml_100k.co_rated(50, n=1)[["item_id", "co_rating_count"]]) == [(181, 480)]
    best = ml_100k.top_items(3, sort="mean", min_ratings=100)
    assert_list(best, {408: 4.491071, 318: 4.466443, 169: 4.466102}, 6)
    assert list(ml_100k.recommend(1, 5, "popular").item_id) == [294, 286, 288, 300, 313]


def test_ml_100k_models(ml_100k, tmp_path):
    db = copy_of(ml_100k, tmp_path)
    for similarity, expected in (("jaccard", 0.786885), ("cosine", 0.884476)):
        db.train("item_knn", similarity, similarity=similarity, neighbors=5, shrinkage=0)
        assert_list(db.similar_items(50, 1, similarity), {181: expected}, 6)

    db.train("top_rated", damping=0, min_ratings=1)
    best = db.recommend(1, 11, "top_rated")
    assert (list(best.item_id[:3]), sum(best.score == 5)) == ([814, 1122, 1189], 10)

    db.train("item_knn", similarity="pearson", min_co_ratings=100, scoring="sum", **PLAIN)
    first = {423: 81.6650, 568: 79.2651, 385: 76.9588, 405: 75.1871, 655: 65.1306}
    assert_list(db.recommend(1, 5, "item_knn"), first, 4)
    assert_list(db.recommend(13, 3, "item_knn"), {496: 65.9465, 151: 59.6288, 77: 51.9447}, 4)

    db.train("truncated_svd")
    assert singular_values(db)[:3] == pytest.approx([640.6336, 244.8363, 217.8462], abs=1e-3)


def singular_values(db):
    details = db.models().set_index("model_name").details["truncated_svd"]
    return json.loads(details)["singular_values"]


def test_a_small_matrix_is_restored_at_full_rank(new):
    matrix = np.array([[37, 37, 45, 45], [12, 23, 2, 53], [17, 46, 3, 41], [7, 65, 49, 45]])
    ratings = pd.DataFrame(matrix).rename_axis("user_id").reset_index()
    new.load(
        ratings=ratings.melt("user_id", var_name="item_id", value_name="rating"), scale=(0, 99)
    )
    new.train("truncated_svd", factors=4)
    expected = [142.881312, 39.876832, 28.977014, 14.970024]
    assert singular_values(new) == pytest.approx(expected, abs=1e-4)
    restored = [[new.predict(user, item) for item in range(4)] for user in range(4)]
    np.testing.assert_allclose(restored, matrix, atol=1e-3)


def test_finding_a_trilogy(public_data, new):
    new.load(public_data / "movies-2000s")
    assert set(new.find_items("Lord of the Rings").item_id) == {4993, 5952, 7153}


def test_avatar_by_tf_idf(public_data, new):
    new.load(public_data / "tmdb-5000")
    new.train("content", fields="genres,keywords,spoken_languages")
    found = new.similar_items(19995)
    expected = {
        "Planet of the Apes": 0.440,
        "Gravity": 0.429,
        "Aliens": 0.429,
        "Alien³": 0.427,
        "Soldier": 0.424,
        "Star Trek Into Darkness": 0.422,
        "Mission to Mars": 0.413,
        "Silent Running": 0.411,
        "Space Chimps": 0.399,
        "Alien": 0.387,
    }
    assert_list(found.assign(item_id=found.title), expected, 3)


def test_avatar_by_word_counts(public_data, new):
    new.load(public_data / "movie-dataset")
    fields = "keywords,cast,genres,director"
    new.train("content", fields=fields, weighting="count", stop_words="none")
    assert json.loads(new.models().details[0])["terms"] == 14_845
    found = new.similar_items("Avatar", n=3)
    expected = {
        "Guardians of the Galaxy": 0.4234,
        "Aliens": 0.3774,
        "Star Wars: Clone Wars: Volume 1": 0.3464,
    }
    assert_list(found.assign(item_id=found.title), expected, 4)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ml-100k", "ml-100k-course", "ml-1m", "ml-latest-small-2016"])
def test_three_commands_give_recommendations(public_data, new, name):
    cli(new, "load", public_data / name)
    cli(new, "refresh")
    found = json.loads(cli(new, "recommend", 1, "--format", "json").stdout)
    assert [row["source"] for row in found] == ["hybrid"] * 10
    assert all(row["title"] for row in found)
