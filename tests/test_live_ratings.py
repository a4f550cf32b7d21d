"""rate, unrate and forget."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from support import (
    UNRATED_ITEM,
    all_bytes,
    assert_same_list,
    planted,
    rows,
    start_python,
    with_text_ids,
)

import recdb
from recdb import RecdbError


def rating_of(db, user, item):
    found = db.sql("select rating from ratings where user_id = ? and item_id = ?", [user, item])
    return list(found.rating)


def test_a_rating_shows_at_once_in_python_and_after_a_publish_in_sql(db):
    first = db.recommend(1).item_id[0]
    db.rate(1, first, 2)
    db.rate(1, first, 4)
    assert first not in set(db.recommend(1, n=99).item_id)
    assert db.history(1).set_index("item_id").rating[first] == 4
    assert (rating_of(db, 1, first), db.status().waiting) == ([], 2)

    versions = list(db.models().version)
    db.refresh(ratings_only=True)
    assert (rating_of(db, 1, first), db.status().waiting) == ([4], 0)
    assert list(db.models().version) == versions

    db.unrate(1, first)
    assert first in set(db.recommend(1, n=99).item_id)
    db.refresh(ratings_only=True)
    assert rating_of(db, 1, first) == []


@pytest.mark.parametrize(
    ("user", "item", "rating", "message"),
    [
        (1, 1, 45, "outside this database's scale"),
        (1, 1, float("nan"), "not a number"),
        (1, 1, "good", "not a number"),
        (1, 1, None, "not a number"),
        ("", 1, 4, "user id is missing"),
        (1, "No Such Film", 4, "No item has the id or title"),
    ],
)
def test_a_bad_rating_is_refused(refreshed, user, item, rating, message):
    with pytest.raises(RecdbError, match=message):
        refreshed.rate(user, item, rating)
    assert refreshed.status().waiting == 0


def test_replaying_old_ratings_brings_nothing_back(db):
    ratings, _ = planted()
    changed, removed = ratings.item_id[:2]
    db.rate(1, changed, 1)
    db.unrate(1, removed)
    db.load(ratings=ratings.head(5))
    assert (rating_of(db, 1, changed), rating_of(db, 1, removed)) == ([1], [])


def test_a_text_user_and_a_new_item_can_be_rated(db):
    db.rate("alice", 31, 5)
    db.rate("alice", 777, 5)
    assert list(db.history("alice").item_id) == [31, 777]
    before = db.recommend("alice")
    db.refresh(ratings_only=True)
    assert list(db.recommend("alice").item_id[:5]) == list(before.item_id[:5])
    assert set(before.source) == set(db.recommend(1).source) == {"hybrid"}


RATER = """
import sys, recdb
db = recdb.connect(sys.argv[1])
for item in range(1, 31):
    db.rate(sys.argv[2], item, 4)
"""


def test_threads_and_processes_rate_and_read_during_refreshes(db):
    def rate_and_read(user):
        for item in range(1, 31):
            db.rate(user, item, 4)
            assert len(db.history(user)) == item

    raters = [start_python(RATER, db.path, user) for user in (901, 902)]
    with ThreadPoolExecutor(3) as pool:
        threads = [pool.submit(rate_and_read, user) for user in (903, 904, 905)]
        while not all(thread.done() for thread in threads):
            db.refresh(ratings_only=True)
        for thread in threads:
            thread.result()
    assert [rater.communicate() and rater.returncode for rater in raters] == [0, 0]
    db.refresh(ratings_only=True)
    assert rows(db.sql("select count(*) from ratings where user_id > 900")) == [(150,)]


FORKING = """
import os, sys, recdb
db = recdb.connect(sys.argv[1])
db.rate(1, 60, 5); db.recommend(1)
if not (child := os.fork()):
    db.rate(1, 59, 5)
    os._exit(0 if 59 not in set(db.recommend(1, n=99).item_id) else 1)
print(os.waitpid(child, 0)[1], db.status().waiting)
"""


def test_a_forked_web_worker_can_use_its_parents_database(db):
    assert start_python(FORKING, db.path).communicate(timeout=120)[0].split() == ["0", "2"]


def test_a_lost_or_restored_inbox_loses_no_later_rating(db):
    inbox = Path(f"{db.path}.inbox")
    db.rate(1, 58, 5)
    db.close()
    backup = inbox.read_bytes()
    db.rate(1, 59, 5)
    db.refresh(ratings_only=True)
    for item, restore in ((60, lambda: inbox.write_bytes(backup)), (57, inbox.unlink)):
        db.close()
        restore()
        db.rate(1, item, 3)
        assert db.status().waiting == 1
        db.refresh(ratings_only=True)
        assert rating_of(db, 1, item) == [3]


def test_forget_leaves_no_trace(tmp_path):
    secret = "zelda.quixote@example.org"
    ratings, items = with_text_ids(*planted())
    ratings["user_id"] = ratings.user_id.replace("u001", secret)
    bad = pd.DataFrame({"user_id": [secret], "item_id": "060", "rating": 45, "timestamp": 1})
    tags = pd.DataFrame({"user_id": [secret], "item_id": "001", "tag": "xylophonic"})
    db = recdb.connect(tmp_path / "private.duckdb")
    db.load(ratings=pd.concat([ratings, bad]), items=items, tags=tags)
    db.train("user_knn")
    db.train("svd")
    db.rate(secret, "059", 5)
    db.train("svd")
    with pytest.raises(RecdbError):
        db.sql(f"select '{secret}'::integer", write=True)
    db.rate(secret, "058", 5)
    db.rate("u002", "058", 5)
    assert secret.encode() in all_bytes(db)

    assert db.forget(secret)
    assert secret.encode() not in all_bytes(db)
    assert b"xylophonic" not in all_bytes(db)
    db.rollback("svd")
    for table in rows(db.sql("select schema_name || '.' || table_name from duckdb_tables()")):
        assert secret not in db.sql(f"from {table[0]}").to_csv()
    assert len(db.sql("from user_factors")) == len(db.sql("from user_stats")) == 79
    assert len(db.sql("from _core.user_terms")) == 2 * 79
    assert rating_of(db, "u002", "058") == [5]
    raters = db.sql("from co_ratings where item_id = '001'").set_index("other_item_id")
    live = db.co_rated("001", n=3)
    assert list(raters.co_rating_count[live.item_id]) == list(live.co_rating_count)
    assert not db.forget(secret)


def test_python_gives_the_macros_list_whether_or_not_the_stored_one_still_holds(db):
    def assert_same_as_macro():
        for user in (1, 2, 41):
            for n, skip in ((10, 0), (5, 15), (5, 18)):
                by_macro = db.sql("from recommend(?, n := ?, skip := ?)", [user, n, skip])
                assert_same_list(db.recommend(user, n, skip=skip), by_macro, tolerance=1e-8)

    assert_same_as_macro()
    db.unrate(1, db.history(1).item_id[0])
    db.rate(2, db.recommend(2).item_id[0], 1)
    db.load(items=pd.DataFrame({"item_id": ["new"], "title": ["New"]}))
    assert_same_as_macro()
    db.refresh()
    db.rollback("hybrid")
    assert_same_as_macro()
    db.set_default("also_rated")
    assert_same_as_macro()
    db.rate(41, db.recommend(41).item_id[0], 1)
    db.refresh(ratings_only=True)
    assert_same_as_macro()


def test_forget_erases_a_file_name_that_is_the_users(db, tmp_path_factory):
    file = tmp_path_factory.mktemp("outside") / "alicesmith.csv"
    file.write_text("user,item,rating\nalicesmith,1,4\nalicesmith,2,5\n,3,4\n")
    assert db.load(file).rejected == 1
    db.forget("alicesmith")
    assert b"alicesmith" not in all_bytes(db)


@pytest.mark.parametrize("time", [None, 10**9], ids=["undated", "one bulk import"])
def test_one_new_rating_sets_no_trend(tmp_path, time):
    ratings, items = planted()
    db = recdb.connect(tmp_path / "quiet.duckdb")
    db.load(ratings=ratings.assign(timestamp=time), items=items)
    db.rate(3, UNRATED_ITEM, 5)
    db.refresh()
    assert (db.recommend_many(n=5).item_id == UNRATED_ITEM).sum() <= 2
    assert UNRATED_ITEM not in list(db.recommend(1, model="trending").item_id)


@pytest.mark.parametrize("user", [float("nan"), pd.NA, pd.NaT, True, b"5", None])
def test_a_missing_value_is_no_user(refreshed, user):
    with pytest.raises(RecdbError, match="An id is one number or text"):
        refreshed.rate(user, 1, 3)


def test_part_of_a_title_rates_nothing(db):
    with pytest.raises(RecdbError, match=r"(?s)No item .* Nearest:.*Romance Film 31"):
        db.rate(1, "Film 31", 5)
    assert db.status().waiting == 0
