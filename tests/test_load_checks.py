"""Scales, bad rows and limits."""

import gzip
import random
import zipfile

import pandas as pd
import pytest
from loading import HEADER, database, ratings, rejected, rows, write

from recdb import RecdbError


def rated(values):
    return pd.DataFrame({"user": range(len(values)), "item": 1, "rating": values})


@pytest.mark.parametrize(
    ("values", "scale", "strays"),
    [
        ([3, 4, 45], (1, 5), 1),
        ([1, 2, 3, 4, 5] * 20 + [7], (1, 5), 1),
        ([2, 3.5, 5], (0.5, 5), 0),
        ([0, 3, 8], (0, 10), 0),
        ([-9.95, 0.3, 8.2], (-10, 10), 0),
        ([0, 1] * 10, (0, 1), 0),
    ],
)
def test_the_scale_is_inferred(tmp_path, values, scale, strays):
    db = database(tmp_path)
    assert db.load(rated(values)).rejected == strays
    assert rows(db, "select scale_low, scale_high from settings") == [scale]


def test_the_scale_is_stored_and_can_be_widened(tmp_path):
    db = database(tmp_path)
    db.load(rated([1, 2]), scale=(1, 3))
    assert db.load(rated([1, 2, 4])).rejected == 1
    with pytest.raises(RecdbError, match="do not fit"):
        db.load(rated([3]), scale=(3, 5))
    assert db.load(rated([1, 2, 4]), scale=(1, 5)).added == 1
    assert rejected(db) == []


BAD_ROWS = (
    "My ratings\n"
    "user,item,rating,date,review\n"
    '1,1,4,,"two\nlines"\n'
    "\n"
    ",2,4,,\n"
    "1,3,NaN,,\n"
    "1,4,45,,\n"
    "1,5\n"
    "1,6,4,,,extra\n"
    "1,7,4,yesterday,\n"
    '1,8,4,,"never closed\n'
    "1.23E+17,9,4,,\n"
    "NULL,9,4,,\n" + "".join(f"2,{item},3,,\n" for item in range(9)) + "2,8,5,,\n"
)


def test_bad_rows_are_set_aside_with_their_lines(tmp_path):
    db, path = database(tmp_path), write(tmp_path, "r.csv", BAD_ROWS)
    summary = db.load(path)
    assert rejected(db) == [
        (6, ",2,4,,", "the user id is missing"),
        (7, "1,3,NaN,,", "the rating is not a number"),
        (8, "1,4,45,,", "rating 45 is outside this database's scale, 1 to 5"),
        (9, "1,5", "expected 5 cells, found 2"),
        (10, "1,6,4,,,extra", "expected 5 cells, found 6"),
        (11, "1,7,4,yesterday,", "the time yesterday cannot be read"),
        (12, '1,8,4,,"never closed', "a quotation mark is never closed"),
        (13, "1.23E+17,9,4,,", "the user id 1.23E+17 has lost digits to scientific notation"),
        (14, "NULL,9,4,,", "the user id is missing"),
    ]
    assert ratings(db) == [(1, 1, 4), *((2, item, 3) for item in range(8)), (2, 8, 5)]
    assert (summary.added, summary.repeats, summary.rejected) == (10, 1, 9)
    assert "r.csv, line 6: the user id is missing" in str(summary)

    assert not db.load(path).changed
    assert len(rejected(db)) == 9


def test_bad_lines_of_json_are_set_aside(tmp_path):
    db = database(tmp_path)
    good = '{"user": %d, "item": "a", "rating": 4}\n'
    text = good % 1 + '\n{"user": 2, "item"\n{"user": 3, "rating": 4}\n' + good % 4
    db.load(write(tmp_path, "r.jsonl", text))
    assert [(line, reason) for line, _, reason in rejected(db)] == [
        (3, "the line is not a JSON object"),
        (4, "the item id is missing"),
    ]
    assert ratings(db) == [(1, "a", 4), (4, "a", 4)]


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    db = database(tmp_path_factory.mktemp("loaded"))
    db.load(rated([1, 5]))
    return db


def stored_data(db):
    tables = ("ratings", "items", "users", "tags", "rejected_rows", "settings")
    return rows(
        db,
        " union all ".join(f"select t::varchar from {name} t" for name in tables) + " order by 1",
    )


def packed_zeros(folder):
    with zipfile.ZipFile(folder / "r.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
        archive.writestr("ratings.csv", bytes(101 * 10**6))
    return (folder / "r.zip").read_bytes()


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (BAD_ROWS, {"strict": True}, "line 6: the user id is missing. Nothing was loaded"),
        ("user,item,rating\n1,1,8\n1,2,9\n1,3,4\n", {}, "2 of the 3 rows .* probably misread"),
        ("user,item,rating,date\n1,1,3,13/1/2024\n1,2,3,1/13/2024\n", {}, "--date-order"),
        ("user,item\n1,1\n", {"implicit": True}, "--replace"),
        ("user,item,rating\n1,1,3\n", {"columns": {"rating": "stars"}}, "no such column"),
        ("", {}, "is empty"),
        (b"\x89PNG\x00\x01\x02\n", {}, "not a kind of file"),
        (lambda _: f"{HEADER}1,1,3,{'9' * 3_000_000}\n", {}, "line 2: .* limit of 2 MB"),
        (lambda _: HEADER + "1,1,3,4\n" * 2000 + "x" * 3_000_000, {}, "line 2002: .* 2 MB"),
        (lambda _: gzip.compress(bytes(10**6)) * 101, {}, "unpacks to more than 100 MB"),
        (packed_zeros, {}, "unpacks to more than 100 MB"),
        (gzip.compress(b"user,item,rating\n1,1,3\n")[:-9], {}, "cannot be read"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_refused_file_changes_nothing(loaded, tmp_path, content, options, message):
    before = stored_data(loaded)
    good = write(tmp_path, "movies.csv", "id,title\n1,Up\n")
    bad = write(tmp_path, "ratings.csv", content(tmp_path) if callable(content) else content)
    with pytest.raises(RecdbError, match=message):
        loaded.load(good, bad, **options)
    assert stored_data(loaded) == before


def test_nothing_unpacks_outside_its_folder(tmp_path):
    home = tmp_path / "a" / "b"
    home.mkdir(parents=True)
    with zipfile.ZipFile(home / "r.zip", "w") as archive:
        archive.writestr("../../ratings.csv", f"{HEADER}1,2,3,\n")
    db = database(home)
    db.load(home / "r.zip")
    assert ratings(db) == [(1, 2, 3)]
    assert not list(tmp_path.rglob("ratings.csv"))


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(data) + 1)
        junk = rng.choice(
            [b"", b'"', b",", b"\n", b"\r", b"\0", b"\xff", b"-", b"e999", b"::", b"["]
        )
        data[start : start + rng.choice([0, 1, 1, 9])] = junk
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data)


@pytest.mark.parametrize("rounds", [8, pytest.param(120, marks=pytest.mark.slow)])
def test_damaged_files_give_a_result_or_a_clear_error(tmp_path, rounds):
    frame = rated([1, 2.5, 3, 4]).assign(date="2024-03-01 10:00:00+02:00")
    frame.to_excel(tmp_path / "sound.xlsx")
    samples = [
        frame.to_csv().encode(),
        frame.to_csv(sep=";", decimal=",", header=False, index=False).encode("utf-16"),
        frame.to_json(orient="records", lines=True).encode(),
        frame.to_parquet(),
        gzip.compress(frame.to_csv().encode()),
        (tmp_path / "sound.xlsx").read_bytes(),
        b"id,title,genres,budget\n1,\"Up, (2009)\",\"[{'name': 'War'}]\",5\n2,Heat,A|B,7.5\n",
        b"userId,movieId,tag,timestamp\n1,1,fun,1138537770\n2,1,dull,13/1/2020\n",
    ]
    rng, db, refusals = random.Random(rounds), database(tmp_path), 0
    db.load(frame)
    for round_number in range(rounds):
        before = stored_data(db)
        try:
            db.load(write(tmp_path, "file", damaged(samples[round_number % len(samples)], rng)))
        except RecdbError as error:
            refusals += 1
            assert "in step" not in str(error)
            assert stored_data(db) == before
    assert 0 < refusals < rounds


ODD_DATA = {
    "one user": [(1, item, item) for item in (1, 2, 3)],
    "one item": [(user, 1, user) for user in (1, 2, 3)],
    "all equal": [(user, item, 4) for user in range(1, 8) for item in range(1, 8) if user != item],
    "all zero": [(user, item, 0) for user in range(1, 8) for item in range(1, 8) if user != item],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ODD_DATA)
def test_odd_but_valid_data_answers_every_question(tmp_path, name):
    """Item 99 has no ratings, and the rated items have no titles."""
    db = database(tmp_path)
    given = pd.DataFrame(ODD_DATA[name], columns=["user", "item", "rating"])
    db.load(given, items=pd.DataFrame({"id": [99], "title": ["Unseen"], "genres": ["Drama"]}))
    assert db.refresh().status == "ok"

    seen = set(given.item[given.user == 1])
    assert set(db.history(1).item_id) == seen
    assert list(db.find_items("unseen").item_id) == [99]
    assert given.rating.min() - 1 <= db.predict(1, 99) <= given.rating.max() + 1
    assert len(db.top_items()) >= given.item.nunique()
    for answer in (db.recommend(1), db.recommend_diverse(1), db.scores(1)):
        assert seen.isdisjoint(answer.item_id)
        assert answer.score.notna().all()
    for answer in (db.recommend_for({1: given.rating[0]}), db.similar_items(1), db.co_rated(1)):
        assert 1 not in set(answer.item_id)
    assert 99 not in set(db.similar_items(99).item_id)
    assert 1 not in set(db.similar_users(1).user_id)
    assert db.explain_score(1, 99).contribution.notna().all()
