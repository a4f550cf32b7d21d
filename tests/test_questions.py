"""What a site asks, beyond what every model promises."""

import csv
import json

import numpy as np
import pandas as pd
import pytest
from support import UNRATED_ITEM, assert_same_list, group_of_item, planted, rows, sql_client

import recdb
from recdb import RecdbError


def test_each_question_has_its_default_model(refreshed):
    defaults = refreshed.models().explode("default_for").dropna(subset="default_for")
    assert dict(rows(defaults[["default_for", "model_name"]])) == {
        "recommend": "hybrid",
        "similar_items": "item_knn",
        "similar_users": "svd",
        "predict": "svd",
    }


def test_a_default_can_be_changed_and_falls_back_when_its_model_is_dropped(db):
    db.set_default("svd")
    assert set(db.recommend(1).source) == set(db.sql("from recommendations").source) == {"svd"}
    with pytest.raises(RecdbError, match="cannot estimate a rating"):
        db.set_default("hybrid", "predict")
    db.drop_model("svd")
    db.refresh()
    assert "svd" not in set(db.models().model_name)
    assert set(db.recommend(1).source) == {"hybrid"}


@pytest.mark.parametrize("user", [42, "42", 42.0, np.int64(42), np.float64(42)])
def test_an_id_may_come_as_any_type(refreshed, user):
    assert rows(refreshed.recommend(user)) == rows(refreshed.sql("from recommend(42)"))
    assert rows(refreshed.sql("from recommend(?)", [user])) == rows(refreshed.recommend(42))


@pytest.mark.parametrize("user", ["'042'", "'41.6'", "41.6", "'alice'", "null", "1e30"])
def test_what_only_resembles_an_id_is_an_unknown_user(refreshed, user):
    assert set(refreshed.sql(f"from recommend({user})").source) == {"popular"}


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda db: db.recommend(1, model="svdd"), "Unknown model 'svdd'. Choose from: .*svd"),
        (lambda db: db.recommend(999, model="svdd"), "Unknown model"),
        (lambda db: db.recommend(1, gnere="x"), "Unknown filter 'gnere'. Choose from: genre"),
        (lambda db: db.recommend(1, n=-1), "n must be 0 or more"),
        (lambda db: db.recommend([1, 2]), "An id is one"),
        (lambda db: db.recommend_diverse(1, diversity=2), "from 0 to 1"),
        (lambda db: db.recommend_for({1: 45}), "outside this database's scale, 1 to 5"),
        (lambda db: db.recommend_for({"Spcae": 5}), "No item has the id or title"),
        (lambda db: db.recommend_many(model="svdd"), "Unknown model"),
        (lambda db: db.sql("from recommend_for([{item_id: 1, rating: 45}])"), "scale"),
        (lambda db: db.sql("from recommend_for([], model := 'svd')"), "needs Python"),
        (lambda db: db.similar_items(9999), "Unknown item '9999'"),
        (lambda db: db.similar_items("Space Film"), "fits several items"),
        (lambda db: db.similar_items(1, model="popular"), "does not compare items"),
        (lambda db: db.similar_users(999), "No user '999'"),
        (lambda db: db.co_rated(9999), "Unknown item"),
        (lambda db: db.explain_score(1, 9999), "Unknown item"),
        (lambda db: db.predict(1, 1, model="x"), "Unknown model"),
        (lambda db: db.top_items(sort="best"), "Choose from: count, mean"),
        (lambda db: db.train("svd", factor=3), "Unknown svd setting 'factor'.*factors"),
        (lambda db: db.train("svd", "als"), "kept for that algorithm"),
        (lambda db: db.sql("create table mine as select 1"), "--write"),
    ],
)
def test_a_mistake_is_an_error_that_helps(refreshed, ask, message):
    with pytest.raises(RecdbError, match=message):
        ask(refreshed)


def test_reading_never_creates_a_file_and_asking_early_says_what_to_run(tmp_path):
    db = recdb.connect(tmp_path / "new.duckdb")
    for ask in (lambda: db.recommend(1), db.refresh, db.status, lambda: db.rate(1, 1, 5)):
        with pytest.raises(RecdbError, match="There is no database"):
            ask()
    assert not list(tmp_path.iterdir())
    db.load(ratings=planted()[0])
    assert len(db.top_items()) == 10
    with pytest.raises(RecdbError, match="recdb refresh"):
        db.recommend(1)
    skipped = [step.step for step in db.refresh().steps if step.status == "skipped"]
    assert skipped == ["content"]
    assert "content" not in set(db.models().model_name)


def test_titles_stand_for_items(ml_100k):
    for text in ("star wars", "Star Wars (1977)", "STAR WARS"):
        assert rows(ml_100k.similar_items(text)) == rows(ml_100k.similar_items(50))
    assert ml_100k.predict(1, "The Empire Strikes Back") == ml_100k.predict(1, 172)
    assert list(ml_100k.recommend(1, among=["Casablanca"]).item_id) == [483]
    assert ml_100k.find_items("les miserables").title[0] == "Misérables, Les (1995)"
    with pytest.raises(RecdbError, match=r"(?s)Sabrina \(1995\).*Sabrina \(1954\)"):
        ml_100k.similar_items("Sabrina")
    assert len(ml_100k.similar_items("Sabrina (1954)")) == 10


@pytest.mark.parametrize("model", [None, "item_knn", "content", "svd"])
def test_hating_horror_is_not_loving_it(ml_100k, model):
    horror = set(ml_100k.sql("from items where 'Horror' in genres").item_id)
    films = ("Nightmare on Elm Street, A", "Carrie", "Omen, The")
    loved, hated = (
        ml_100k.recommend_for(dict.fromkeys(films, rating), n=20, model=model) for rating in (5, 1)
    )
    assert hated.item_id.isin(horror).sum() <= 1
    assert list(loved.item_id) != list(hated.item_id)
    if model != "svd":
        assert loved.item_id.isin(horror).sum() >= 5


def test_a_visitor_gets_the_same_from_sql_and_python(refreshed):
    by_sql = refreshed.sql(
        "from recommend_for([{item_id: 31, rating: 5}, {item_id: 9999, rating: 5}], n := 5)"
    )
    for history in ({31: 5, 9999: 5}, [31], pd.Series({31: 5.0})):
        assert rows(refreshed.recommend_for(history, n=5)) == rows(by_sql)
    assert set(by_sql.item_id.map(group_of_item)) == {"romance"}
    assert set(refreshed.recommend_for({}).source) == {"popular"}
    assert set(refreshed.sql("from recommend_for([])").source) == {"popular"}


def test_an_item_without_ratings_has_similar_items_by_content(refreshed):
    found = refreshed.similar_items(UNRATED_ITEM, n=5)
    assert set(found.source) == {"content"}
    assert set(found.item_id.map(group_of_item)) == {group_of_item(UNRATED_ITEM)}


@pytest.mark.parametrize("model", [None, "svd", "content"])
def test_similar_items_counts_co_raters_and_leaves_the_item_out(refreshed, model):
    found = refreshed.similar_items(1, n=99, model=model, among=range(99))
    assert sorted(found.item_id) == list(range(2, UNRATED_ITEM + 1))
    exact = refreshed.co_rated(1, n=99).set_index("item_id").co_rating_count
    assert list(found.co_rating_count) == [exact.get(item, 0) for item in found.item_id]


def test_diversity_trades_score_for_variety(ml_100k):
    assert rows(ml_100k.recommend_diverse(1, diversity=0)) == rows(ml_100k.recommend(1))
    genres = ml_100k.sql("from items").set_index("item_id").genres

    def variety(found):
        return genres[found.item_id].explode().nunique()

    assert variety(ml_100k.recommend_diverse(1, diversity=0.8)) > variety(ml_100k.recommend(1))
    whole = rows(ml_100k.recommend_diverse(1, n=110))
    assert len({row[1] for row in whole}) == 110
    assert rows(ml_100k.recommend_diverse(1, n=5, skip=5)) == whole[5:10]
    assert rows(ml_100k.recommend_diverse(1, n=10, skip=95)) == whole[95:105]


def test_stored_lists_lose_what_is_rated_since(db):
    def stored():
        return db.sql("from recommendations where user_id = 1 order by rank")

    before = stored()
    assert_same_list(before, db.recommend(1, n=20))
    db.rate(1, before.item_id[0], 3)
    db.refresh(ratings_only=True)
    assert list(stored().item_id) == list(before.item_id[1:])
    assert list(stored()["rank"]) == list(range(1, 20))


def test_many_lists_include_waiting_ratings_and_strangers(db):
    db.rate(1, db.recommend(1).item_id[0], 3)
    everyone = db.recommend_many(n=3)
    assert len(everyone) == 3 * 80
    assert everyone.user_id.dtype.kind == "i"
    assert_same_list(everyone[everyone.user_id == 1], db.recommend(1, n=3))
    some = db.recommend_many([2, "alice"], n=1)
    assert rows(some[["user_id", "source"]]) == [("2", "hybrid"), ("alice", "popular")]


def test_exports_have_titles_that_stay_text(tmp_path):
    ratings, items = planted()
    db = recdb.connect(tmp_path / "formulas.duckdb")
    db.load(ratings=ratings, items=items.assign(title="=HYPERLINK(1) " + items.title))
    db.train("item_knn", scoring="sum", similarity="pearson")
    assert db.export(tmp_path / "it's.parquet", n=40) == db.export(tmp_path / "a.CSV", n=40) == 3200
    expected = db.recommend_many(n=40)
    assert rows(pd.read_parquet(tmp_path / "it's.parquet")) == rows(expected)
    with (tmp_path / "a.CSV").open() as file:
        written = list(csv.DictReader(file))
    assert [row["title"] for row in written] == list("'" + expected.title)
    assert [float(row["score"]) for row in written] == list(expected.score)
    assert expected.score.min() < 0


def test_settings_are_stored_for_refresh_to_repeat(db):
    db.train("item_knn", name="cosine", similarity="cosine", neighbors="7")
    db.rate(1, 60, 5)
    db.refresh()
    model = db.models().set_index("model_name").loc["cosine"]
    assert not model.stale
    assert json.loads(model.settings)["neighbors"] == 7


@pytest.mark.parametrize(
    "ratings",
    [
        {"user_id": 1, "item_id": [1, 2, 3], "rating": [5, 3, 1]},
        {"user_id": [1, 2, 3], "item_id": 1, "rating": [5, 3, 1]},
        {"user_id": [1, 1, 2, 3], "item_id": [1, 2, 1, 3], "rating": 4},
        {"user_id": ["1", "1", "b", "c"], "item_id": ["1", "y", "1", "z"], "rating": 0},
    ],
    ids=["one user", "one item", "all equal", "all zero"],
)
def test_odd_data_answers_every_question(tmp_path, ratings):
    db = recdb.connect(tmp_path / "odd.duckdb")
    db.load(ratings=pd.DataFrame(ratings))
    assert db.refresh().ok
    item_count = len(db.sql("from items"))
    lists = [
        db.recommend(1, include_seen=True),
        db.recommend_diverse(1, include_seen=True),
        db.recommend_for([1], include_seen=True),
        db.recommend_many([1], include_seen=True),
        db.top_items(sort="mean"),
    ]
    assert [len(found) for found in lists] == [item_count] * len(lists)
    assert len(db.similar_items(1)) == item_count - 1
    lists += [db.scores(1), db.similar_users(1), db.co_rated(1), db.find_items("x")]
    assert all(np.isfinite(found.score.astype(float)).all() for found in lists)
    assert np.isfinite([db.predict(1, 1), db.explain_score(1, 1).contribution.sum()]).all()


def test_one_query_cannot_change_the_answers_of_others(db):
    before = rows(db.top_items())
    with pytest.raises(RecdbError, match="locked"):
        db.sql("set default_order = 'desc'")
    assert rows(db.sql("set TimeZone = 'Asia/Tokyo'; select hour(to_timestamp(0))")) == [(9,)]
    assert rows(db.top_items()) == before


@pytest.mark.slow
def test_no_question_takes_much_memory_on_a_million_ratings(public_data, tmp_path):
    """A wrong order of joins shows only once the tables are large."""
    db = recdb.connect(tmp_path / "large.duckdb")
    db.load(public_data / "ml-1m")
    db.refresh()
    db.train("user_knn")
    with sql_client(db) as client:
        client.execute("set memory_limit = '400MB'; set temp_directory = ''; set threads = 2")
        client.execute("create temp table pairs as from ratings order by rated_at desc limit 5")
        for call, models in {
            "recommend({0}, model := ?)": ("hybrid", "item_knn", "user_knn", "svd"),
            "explain_score({0}, {1}, ?)": ("hybrid", "item_knn", "user_knn", "svd"),
            "(select predict({0}, {1}, ?))": ("item_knn", "user_knn", "svd"),
            "similar_items({1}, model := ?)": ("item_knn", "content", "svd"),
            "similar_users({0}, model := ?)": ("user_knn", "svd"),
        }.items():
            for model in models:
                for source in (call.format(1, 260), "pairs, " + call.format("user_id", "item_id")):
                    assert client.execute(f"from {source}", [model]).fetchall()


def test_ids_may_come_from_frames(refreshed):
    first, second = refreshed.recommend(1, n=2), refreshed.recommend(1, n=2, skip=2)
    assert list(refreshed.recommend(1, n=2, excluding=first).item_id) == list(second.item_id)
    with_a_blank = pd.DataFrame({"item_id": [*second.item_id, None]})
    assert list(refreshed.recommend(1, among=with_a_blank).item_id) == list(second.item_id)
    in_sql = refreshed.sql("from recommend(1, among := array(from t))", tables={"t": with_a_blank})
    assert list(in_sql.item_id) == list(second.item_id)
    assert set(refreshed.recommend_many(refreshed.similar_users(1, n=2)).user_id) == set(
        refreshed.similar_users(1, n=2).user_id
    )
    history = refreshed.history(1)
    for form in (history, history.to_dict("records"), history.set_index("item_id").rating):
        assert_same_list(refreshed.recommend_for(form), refreshed.recommend(1))
    as_floats = refreshed.sql("from recommend_for([{item_id: 3.0, rating: 5}])")
    assert rows(as_floats) == rows(refreshed.recommend_for([3]))


def test_what_may_surprise_is_a_warning(refreshed, caplog):
    refreshed.similar_items("Film 31")
    refreshed.recommend(1, genre="Comdy", excluding=["Space Flim 3"])
    assert caplog.messages == [
        "Taking 'Film 31' for 'Romance Film 31 (1991)'.",
        "No item has the genre 'Comdy'. There are: Comedy, Romance, Space.",
        "No item has the id or title 'Space Flim 3'.",
    ]


def test_a_title_with_no_letters_can_be_named(db):
    db.load(items=pd.DataFrame({"item_id": [99], "title": ["!!!"]}))
    assert list(db.recommend(1, among=["!!!"]).item_id) == [99]
