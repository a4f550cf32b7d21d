"""One rating per user and item, whichever way it arrives."""

import os
import random
from datetime import datetime

import pandas as pd
import pytest
from loading import HEADER, database, ratings, rejected, rows, write

from recdb import RecdbError


def test_loads_agree_with_a_dictionary(tmp_path):
    """The newest wins, an empty time is the oldest, and a tie goes to the later row."""
    rng, db, expected = random.Random(1), database(tmp_path), {}
    for _ in range(4):
        batch = [
            (rng.randrange(6), rng.randrange(6), rng.randint(1, 5), rng.choice([0, 1, 2, 3]))
            for _ in range(25)
        ]
        before = len(expected)
        for user, item, rating, time in batch:
            if time >= expected.get((user, item), (0, 0))[1]:
                expected[user, item] = rating, time
        text = "".join(f"{u},{i},{rating},{time or ''}\n" for u, i, rating, time in batch)
        summary = db.load(write(tmp_path, "r.csv", HEADER + text), scale=(1, 5))
        stored = rows(
            db, "select * replace (coalesce(epoch(rated_at), 0) as rated_at) from ratings"
        )
        assert sorted(stored) == sorted((*pair, *value) for pair, value in expected.items())
        assert summary.added == len(expected) - before
        assert summary.repeats == len(batch) - len({row[:2] for row in batch})


def test_replaying_a_file_brings_back_neither_an_old_rating_nor_a_removed_one(tmp_path):
    db = database(tmp_path)
    old = write(tmp_path, "old.csv", f"{HEADER}1,1,1,\n1,2,1,\n1,3,1,100\n1,4,1,4000000000\n")
    db.load(old)
    db.load(write(tmp_path, "new.csv", f"{HEADER}1,1,5,\n"))
    db.rate(1, 2, 4)
    db.unrate(1, 3)
    db.unrate(1, 4)
    db.refresh(ratings_only=True)
    assert not db.load(old).changed
    assert ratings(db) == [(1, 1, 5), (1, 2, 4)]

    resaved = write(tmp_path, "copy.csv", f"{HEADER}1,2,1,\n1,3,1,100\n1,4,1,4000000000\n")
    assert db.load(resaved).outdated == 3
    db.load(write(tmp_path, "later.csv", f"{HEADER}1,3,2,4000000000\n"))
    assert ratings(db) == [(1, 1, 5), (1, 2, 4), (1, 3, 2)]


def test_single_ratings_apply_in_order_and_widen_the_ids(tmp_path):
    db = database(tmp_path)
    db.load(write(tmp_path, "r.csv", f"{HEADER}1,1,1,4000000000\n"))
    db.rate(1, 1, 2)
    db.rate("alice", 1, 3)
    db.unrate("alice", 1)
    db.rate("alice", 1, 4)
    db.unrate("nobody", 1)
    db.refresh(ratings_only=True)
    assert ratings(db) == [("1", 1, 2), ("alice", 1, 4)]
    assert rows(db, "select count(*) from users") == [(2,)]


def test_counts_add_up_within_a_load_and_not_across_loads(tmp_path):
    db = database(tmp_path)
    plays = write(tmp_path, "a.csv", 'user,song,plays\n1,1,"1,200"\n1,1,3\n1,2,\n1,3,0\n')
    pairs = write(tmp_path, "b.csv", "user,song,date\n1,2,20240301\n2,2,20240302\n2,2,20240303\n")
    db.load(plays, pairs, implicit=True)
    assert ratings(db) == [(1, 1, 1203), (1, 2, 2), (2, 2, 2)]
    assert rows(db, "select max(rated_at) from ratings") == [(datetime(2024, 3, 3),)]
    assert [reason for *_, reason in rejected(db)] == ["count 0 is not above 0"]
    db.load(write(tmp_path, "c.csv", "user,song,plays\n1,1,1300\n"))
    assert ratings(db)[0] == (1, 1, 1300)


def titles(*names):
    return pd.DataFrame({"item_id": range(len(names)), "title": names})


def test_titles_can_be_corrected_but_not_swapped_for_another_catalogue(tmp_path):
    db = database(tmp_path)
    db.load(items=titles("Matrix, The (1999)", "Heat", "Alein", "Up"))
    db.load(items=titles("The Matrix", "HEAT", "Alien"))
    assert rows(db, "select title from items where item_id >= 2 order by 1") == [
        ("Alien",),
        ("Up",),
    ]
    with pytest.raises(RecdbError, match=r"different data sets.*--replace"):
        db.load(items=titles("Kettle", "Toaster", "Iron"))
    db.load(items=titles("Kettle", "Toaster", "Iron"), replace=True)
    assert rows(db, "select count(*) from items") == [(3,)]


def test_forget_reaches_tags_details_and_rejected_rows(tmp_path):
    db = database(tmp_path)
    kept = "".join(f"zoe.annette,{item},4,\n" for item in range(3))
    bad = "zoe.ann,2,45,\nzoe.ann,3\nzoe.annette,9\n"
    db.load(
        write(tmp_path, "r.csv", f"{HEADER}zoe.ann,1,4,\n{kept}{bad}"),
        tags=write(tmp_path, "t.csv", "user,item,tag\nzoe.ann,1,secret\nzoe.annette,1,fun\n"),
        users=write(tmp_path, "u.csv", "user,town\nzoe.ann,Secretville\nzoe.annette,Oslo\n"),
    )
    assert db.forget("zoe.ann")
    assert rows(db, "from users") == [("zoe.annette", "Oslo")]
    assert rows(db, "select value from item_features") == [("fun",)]
    assert [text for _, text, _ in rejected(db)] == ["zoe.annette,9"]
    assert len(ratings(db)) == 3
    assert b"ecret" not in db.path.read_bytes()


def test_a_bad_file_in_a_watched_folder_leaves_no_trace(tmp_path):
    db, folder = database(tmp_path), tmp_path / "drop"
    db.load(write(tmp_path, "r.csv", f"{HEADER}1,1,3,\n"))
    folder.mkdir()
    write(folder, "a.csv", f"{HEADER}ann,1,4,\nann,2,45,\nann,3,45,\n")
    write(folder, "b.csv", f"{HEADER}2,1,4,\n")
    for file in folder.iterdir():
        os.utime(file, (0, 0))
    db.refresh(ratings_only=True, watch=folder)
    assert ratings(db) == [(1, 1, 3), (2, 1, 4)]
