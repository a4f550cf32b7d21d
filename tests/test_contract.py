"""What every model promises. A new file in recdb/models is tested here by itself."""

import numpy as np
import pytest
from support import (
    UNRATED_ITEM,
    assert_same_list,
    copy_of,
    group_of_item,
    group_of_user,
    planted,
    rows,
)

from recdb import RecdbError
from recdb.models import algorithms

VARIANTS = {
    "item_mean": ("item_knn", {"scoring": "weighted_mean", "similarity": "pearson"}),
    "user_mean": ("user_knn", {"scoring": "weighted_mean"}),
    "few_links": ("item_knn", {"neighbors": 1, "similarity": "jaccard"}),
}
MODELS = [*algorithms(), *VARIANTS]
USERS = (1, 2, 41, 80)
RATINGS, ITEMS = planted()


@pytest.fixture(scope="module")
def everything(refreshed, tmp_path_factory):
    with copy_of(refreshed, tmp_path_factory.mktemp("contract")) as db:
        for name in set(MODELS) - set(db.models().model_name):
            algorithm, settings = VARIANTS.get(name, (name, {}))
            db.train(algorithm, name, **settings)
        yield db


@pytest.fixture(params=MODELS)
def model(request):
    return request.param


def seen_by(user):
    return set(RATINGS.item_id[RATINGS.user_id == user])


def is_personal(db, model):
    relations = ("item_similarity", "user_similarity", "user_factors")
    return any(len(db.sql(f"from {r} where model_name = ? limit 1", [model])) for r in relations)


def test_a_list_is_full_unseen_distinct_finite_and_ordered(everything, model):
    for user in USERS:
        found = everything.recommend(user, n=50, model=model)
        assert list(found.columns) == ["rank", "item_id", "title", "score", "source"]
        assert sorted(found.item_id) == sorted(set(ITEMS.item_id) - seen_by(user))
        assert list(found["rank"]) == list(range(1, len(found) + 1))
        assert np.isfinite(found.score).all()
        assert rows(found) == rows(found.sort_values(["score", "item_id"], ascending=[False, True]))
        assert found.source[0] == model
        assert list(found.source) == sorted(found.source, key=lambda source: source != model)


def test_short_lists_pages_and_scores_are_parts_of_the_long_list(everything, model):
    whole = rows(everything.recommend(1, n=50, model=model))
    assert rows(everything.recommend(1, n=5, model=model)) == whole[:5]
    pages = [rows(everything.recommend(1, n=15, skip=skip, model=model)) for skip in (0, 15, 30)]
    assert [row for page in pages for row in page] == whole
    assert rows(everything.scores(1, model=model)) == whole


def test_filters_apply_before_the_limit(everything, model):
    whole = everything.recommend(1, n=99, model=model, include_seen=True)
    assert seen_by(1) < set(whole.item_id)
    counts = whole.item_id.map(RATINGS.item_id.value_counts()).fillna(0)
    year, unseen = whole.item_id + 1960, ~whole.item_id.isin(seen_by(1))
    some = [*range(1, 62, 2), 9999]
    cases = [
        ({"genre": "comedy"}, whole.item_id % 3 == 0),
        ({"min_year": 1985, "max_year": 2000}, year.between(1985, 2000)),
        ({"min_ratings": 25}, counts >= 25),
        ({"among": []}, False),
        ({"excluding": some}, ~whole.item_id.isin(some)),
        (
            {"among": some, "excluding": [59], "min_year": 2010},
            whole.item_id.isin(some) & (whole.item_id != 59) & (year >= 2010),
        ),
    ]
    for filters, passes in cases:
        found = everything.recommend(1, n=7, model=model, **filters)
        assert rows(found.iloc[:, 1:]) == rows(whole[unseen & passes].head(7).iloc[:, 1:]), filters


def test_personal_models_tell_the_taste_groups_apart(everything, model):
    if not is_personal(everything, model):
        assert model not in (*VARIANTS, "item_knn", "user_knn", "content", "svd", "ease", "hybrid")
        lists = everything.recommend_many(n=5, model=model, include_seen=True)
        assert lists.groupby("rank").item_id.nunique().max() == 1
        return
    lists = everything.recommend_many(n=5, model=model)
    in_own_group = lists.item_id.map(group_of_item) == lists.user_id.map(group_of_user)
    assert in_own_group.mean() > 0.85


def test_explanations_add_up_to_the_score(everything, model):
    served = everything.recommend(1, n=99, model=model, include_seen=True).set_index("item_id")
    for item in (served.index[0], served.index[30], UNRATED_ITEM):
        parts = everything.explain_score(1, item, model=model)
        assert parts.contribution.sum() == pytest.approx(served.score[item], abs=1e-7)


@pytest.mark.parametrize("options", [{"n": 8}, {"n": 9, "skip": 5, "genre": "Comedy"}])
def test_the_array_scorer_gives_what_the_macro_gives(everything, model, options):
    together = everything.recommend_many(model=model, **options)
    arguments = ", ".join(f"{name} := ${name}" for name in options)
    by_macro = everything.sql(
        "select user_id, listed.* from user_stats,"
        f" recommend(user_id, model := $model, {arguments}) as listed order by user_id, rank",
        options | {"model": model},
    )
    assert rows(together[["user_id", "rank"]]) == rows(by_macro[["user_id", "rank"]])
    for user, expected in by_macro.groupby("user_id"):
        assert_same_list(together[together.user_id == user], expected)


def test_an_unknown_user_gets_a_labelled_list(everything, model):
    found = everything.recommend("nobody", n=3, model=model)
    assert len(found) == 3
    if set(found.source) != {model}:
        assert rows(found) == rows(everything.recommend("nobody", n=3, model="popular"))


def test_a_model_predicts_within_the_scale_or_says_that_it_cannot(everything, model):
    try:
        cold = [everything.predict(*pair, model=model) for pair in [(999, 1), (1, 999), (0, 0)]]
    except RecdbError as error:
        assert "cannot estimate a rating" in str(error)
        assert model not in ("svd", "als", "nmf", "bayesian_mf", "item_knn", "user_knn")
        return
    assert all(3 < rating < 4.5 for rating in cold)
    fit = everything.sql(
        "select min(guess), max(guess), corr(guess, rating)"
        " from (select rating, predict(user_id, item_id, ?) as guess from ratings)",
        [model],
    )
    lowest, highest, correlation = rows(fit)[0]
    assert 1 <= lowest < highest <= 5
    assert correlation > (0 if model in ("top_rated", "few_links") else 0.6)


def test_a_new_user_gets_a_personal_list_before_and_after_the_publish(everything, tmp_path):
    liked = dict.fromkeys(range(31, 39), 5) | {1: 1, 2: 1}
    with copy_of(everything, tmp_path) as db:
        for item, rating in liked.items():
            db.rate(500, item, rating)
        at_once = {model: db.recommend(500, n=5, model=model) for model in MODELS}
        db.refresh(ratings_only=True)
        for model in [name for name in MODELS if is_personal(db, name) and name != "few_links"]:
            assert_same_list(db.recommend(500, n=5, model=model), at_once[model])
            own = list(at_once[model].item_id.map(group_of_item)).count("romance")
            # It counts the two dislikes as links, like any other rating.
            assert own >= 4 if model == "also_rated" else own == 5, model
            if not model.startswith("user_"):
                assert_same_list(db.recommend_for(liked, n=5, model=model), at_once[model])


def test_no_stored_number_is_nan(everything):
    found = everything.sql(
        """
        select count(*) as numbers, count(*) filter (not isfinite(x)) as bad from (
            select similarity as x from item_similarity union all
            select similarity from user_similarity union all
            select unnest(factors || [bias]) from user_factors union all
            select unnest(factors || [bias]) from item_factors
        )"""
    )
    assert found.numbers[0] > 10_000
    assert found.bad[0] == 0
