"""An ordinary file gives the same database as a clean one."""

import csv
import gzip
import io
import json
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loading import HEADER, database, ratings, rejected, rows, write
from openpyxl import Workbook

import recdb
from recdb import RecdbError

FIRST, SECOND = datetime(2024, 3, 1, 10, 30), datetime(2024, 12, 25, 18)


def clean(user):
    return f"{HEADER}{user},10,4.5,1709289000\n{user},20,3,1735149600\n"


def frame(user):
    return pd.DataFrame(
        {"userId": user, "movieId": [10, 20], "rating": [4.5, 3], "date": [FIRST, SECOND]}
    )


def timed(first, second):
    return lambda user: f"user,item,score,date\n{user},10,4.5,{first}\n{user},20,3,{second}\n"


def zipped(text):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("release/README.txt", "Read me")
        archive.writestr("release/ratings.csv", text)
    return file.getvalue()


def workbook(user):
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Notes on this export"])
    sheet = book.create_sheet("Data")
    for row in (["Our ratings"], [], [None, "User ID", "Item ID", "Stars", "Date"]):
        sheet.append(row)
    for row in frame(float(user)).itertuples(index=False):
        sheet.append([None, *row])
    book.save(file)
    return file.getvalue()


FORMS = {
    "clean": clean,
    "tab": lambda user: clean(user).replace(",", "\t"),
    "pipe": lambda user: clean(user).replace(",", "|"),
    "double colon": lambda user: clean(user).removeprefix(HEADER).replace(",", "::"),
    "semicolon, decimal comma": lambda user: clean(user).replace(",", ";").replace(".", ","),
    "byte-order mark": lambda user: clean(user).encode("utf-8-sig"),
    "utf-16": lambda user: clean(user).replace("\n", "\r\n").encode("utf-16"),
    "crlf": lambda user: clean(user).replace("\n", "\r\n"),
    "mixed line ends": lambda user: clean(user).replace("\n", "\r\n", 2),
    "no header": lambda user: clean(user).removeprefix(HEADER),
    "title": lambda user: f'"Ratings, by user",,,\nExported,2024-12-31\n\n{clean(user)}',
    "blank rows": lambda user: clean(user).replace("\n", "\n\n,,,\n  \n"),
    "spaces": lambda user: clean(user).replace(",", " ,  "),
    "quotes": lambda user: frame(user).to_csv(index=False, quoting=csv.QUOTE_ALL),
    "other order": lambda user: frame(user).iloc[:, ::-1].to_csv(index=False),
    "extra column": lambda user: frame(user).assign(review='"Good",\nreally').to_csv(index=False),
    "pandas index": lambda user: frame(user).to_csv(),
    "capitals": lambda user: clean(user).replace(HEADER, "User ID,MOVIE ID,Rating (1-5),Time\n"),
    "shop": lambda user: clean(user).replace(HEADER, "customer_id,product_id,stars,created_at\n"),
    "books": lambda user: clean(user).replace(HEADER, "User-ID,ISBN,Book-Rating,timestamp\n"),
    "spreadsheet ids": lambda user: clean(f"{user}.0").replace(",10,", ",10.0,"),
    "milliseconds": timed(1709289000000, 1735149600000),
    "iso": timed("2024-03-01T10:30:00Z", "2024-12-25 18:00"),
    "offsets": timed("2024-03-01T16:00:00+05:30", "2024-12-25 10:00:00 -0800"),
    "day first": timed("01/03/2024 10:30", "25/12/2024 18:00"),
    "month first": timed("3/1/24 10:30 AM", "12/25/24 6:00 PM"),
    "month names": timed("1 March 2024 10:30", '"Dec 25, 2024 18:00"'),
    "spreadsheet days": timed(45352.4375, 45651.75),
    "gz": lambda user: gzip.compress(clean(user).encode()),
    "zip": lambda user: zipped(clean(user)),
    "parquet": lambda user: frame(user).to_parquet(),
    "json lines": lambda user: frame(user).to_json(orient="records", lines=True, date_format="iso"),
    "xlsx": workbook,
    'it\'s "é" [1] *?\\': clean,
}


@pytest.fixture(scope="module")
def all_forms(tmp_path_factory):
    """Each form holds the same two ratings, by a user of its own."""
    folder = tmp_path_factory.mktemp("forms")
    paths = [write(folder, name, form(user)) for user, (name, form) in enumerate(FORMS.items())]
    db = database(folder)
    assert db.load(*paths).rejected == 0
    return rows(db, "from ratings order by all")


@pytest.mark.parametrize(("user", "form"), list(enumerate(FORMS)))
def test_form(all_forms, user, form):
    found = [row[1:] for row in all_forms if row[0] == user]
    assert found == [(10, 4.5, FIRST), (20, 3, SECOND)]


def test_frames_keep_their_types_and_time_zones(tmp_path):
    db = database(tmp_path)
    zoned = frame(1).assign(date=lambda f: f.date.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"))
    db.load(
        zoned.astype({"movieId": "category", "rating": "float32"}).set_index("userId"),
        items=pd.DataFrame({"id": [10.0], "name": ["NA"], "genres": [["Drama", "War, old"]]}),
    )
    assert rows(db, "from ratings order by all") == [(1, 10, 4.5, FIRST), (1, 20, 3, SECOND)]
    assert rows(db, "select title, genres from items where item_id = 10") == [
        ("NA", ["Drama", "War, old"])
    ]


def test_a_first_half_star_and_leading_zero_after_30000_plain_rows(tmp_path):
    db = database(tmp_path)
    plain = "".join(f"{n // 100},{n % 100},{n % 5 + 1}\n" for n in range(30_000))
    db.load(write(tmp_path, "ratings.csv", f"user,item,rating\n{plain}900,7,3.5\n007,7,2\n"))
    query = (
        "select user_id, rating from ratings where item_id = 7 and user_id in ('7', '007', '900')"
    )
    assert sorted(rows(db, query)) == [("007", 2), ("7", 3), ("900", 3.5)]


def test_ids_keep_their_spelling(tmp_path):
    db = database(tmp_path)
    users = ["1.10", "18446744073709551617", "41.6", "NA", "alice", "o'neil"]
    lines = "".join(f"{user},{2**40},4\n" for user in users)
    db.load(write(tmp_path, "r.csv", f"user,item,rating\n{lines}"))
    assert ratings(db) == [(user, 2**40, 4) for user in users]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_text_stays_text(tmp_path, encoding):
    db = database(tmp_path)
    titles = 'id,title\n1,Amélie – “€5”\n2,null\n3,"Weird Al" Yankovic\n4,"A ""B"",\nC"\n5,[REC]\n'
    db.load(
        items=write(tmp_path, "a.csv", titles.encode(encoding)),
        tags=write(tmp_path, "b.csv", "user,item,tag\n1,1,NA\n1,2,Ã la\n".encode(encoding)),
    )
    assert rows(db, "select list(title order by item_id) from items") == [
        (["Amélie – “€5”", "null", '"Weird Al" Yankovic', 'A "B",\nC', "[REC]"],)
    ]
    assert rows(db, "select tag from tags order by item_id") == [("NA",), ("Ã la",)]


def test_further_columns_are_typed(tmp_path):
    db = database(tmp_path)
    items = (
        "id;title;Budget;Score;Released;Adult;Code\n"
        "1;Heat (1995);60.000.000;7,5;15.12.1995;False;007\n"
        "2;Up;900;NA;;True;12\n"
    )
    db.load(
        items=write(tmp_path, "a.csv", items),
        users=write(tmp_path, "b.csv", "id,age,zipCode\n1,31,02139\n"),
    )
    query = "select year, budget, score, released::varchar, adult, code from items order by item_id"
    assert rows(db, query) == [
        (1995, 60_000_000, 7.5, "1995-12-15", False, "007"),
        (None, 900, None, None, True, "12"),
    ]
    assert rows(db, "select user_id, age, zip_code from users") == [(1, 31, "02139")]


def test_titles_come_from_ratings_that_were_joined_to_them(tmp_path):
    db = database(tmp_path)
    db.load(write(tmp_path, "r.csv", "user,item,rating,title\n1,5,4,Up\n2,5,3,Up\n2,6,3,Heat\n"))
    assert rows(db, "select item_id, title from items order by all") == [(5, "Up"), (6, "Heat")]


@pytest.mark.parametrize(
    ("text", "flag", "options"),
    [
        (
            "who,what,stars\n1,2,3\n",
            "--columns",
            {"columns": {"user_id": "who", "item_id": "what"}},
        ),
        ("user,item,score,stars\n1,2,9,3\n", "--columns", {"columns": {"rating": "stars"}}),
        ("x,2,1,y,3\n", "--columns", {"columns": {"user_id": 3, "item_id": 2, "rating": 5}}),
        ("user,item,rating,date\n1,2,3,01/02/2024\n", "--date-order", {"date_order": "dmy"}),
        ("user~item~rating\n1~2~3\n", "--separator", {"separator": "~"}),
        ("user,item,plays\n1,2,3\n", "--implicit", {"implicit": True}),
        ("1,2,3\n", None, {"header": False}),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(tmp_path, text, flag, options):
    db, path = database(tmp_path), write(tmp_path, "ratings.csv", text)
    if flag:
        with pytest.raises(RecdbError, match=flag):
            db.load(path)
    db.load(path, **options)
    assert ratings(db) == [(1, 2, 3)]


def test_a_workbook_with_two_tables_needs_a_sheet(tmp_path):
    db, path = database(tmp_path), tmp_path / "ratings.xlsx"
    with pd.ExcelWriter(path) as book:
        frame(1).to_excel(book, sheet_name="2023")
        frame(2).to_excel(book, sheet_name="2024")
    with pytest.raises(RecdbError, match=r"2023, 2024.*--sheet"):
        db.load(path)
    db.load(path, sheet="2024")
    assert ratings(db) == [(2, 10, 4.5), (2, 20, 3)]


IDS = st.one_of(
    st.integers(0, 2**70).map(str),
    st.from_regex(r"0[0-9]{1,3}", fullmatch=True),
    st.text("abcé東,;|\t\"' ", min_size=1, max_size=6).map(lambda text: f"x{text}x"),
)
TABLES = st.dictionaries(
    st.tuples(IDS, IDS),
    st.tuples(st.integers(-20, 20).map(lambda n: n / 2), st.integers(2 * 10**8, 2 * 10**9)),
    min_size=1,
    max_size=12,
)


def written_somehow(table, random):
    zone = timezone(timedelta(minutes=random.choice([0, 330, -480])))
    time = random.choice(
        [str, lambda t: str(t * 1000), lambda t: datetime.fromtimestamp(t, zone).isoformat()]
    )
    header = [
        random.choice(["userId", "User ID", "customer_id"]),
        random.choice(["movieId", "ITEM", "product_id"]),
        random.choice(["rating", "Score", "stars"]),
        "timestamp",
        "remark",
    ]
    separator = random.choice(",;\t|")
    point = "," if separator == ";" else "."
    lines = [[*pair, str(r).replace(".", point), time(t), "a, b"] for pair, (r, t) in table.items()]
    if random.random() < 0.2:
        return "".join(json.dumps(dict(zip(header, line, strict=True))) + "\n" for line in lines)
    order = random.sample(range(5), 5)
    text = io.StringIO()
    text.write(random.choice(["", "\n", "Exported ratings\n\n"]))
    quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = random.choice(["\n", "\r\n", "\n\n"])
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending)
    writer.writerows([line[n] for n in order] for line in [header, *lines])
    data = text.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16"]))
    return gzip.compress(data) if random.random() < 0.2 else data


@settings(max_examples=8)
@given(table=TABLES, random=st.randoms(use_true_random=True))
def test_random_ratings_in_random_forms_come_back_the_same(tmp_path_factory, table, random):
    folder = tmp_path_factory.mktemp("random")
    db = database(folder)
    db.load(write(folder, "export", written_somehow(table, random)), scale=(-10, 10))
    stored = {
        (str(user), str(item)): (rating, time.replace(tzinfo=UTC).timestamp())
        for user, item, rating, time in rows(db, "from ratings")
    }
    assert stored == table
    assert rejected(db) == []


def test_the_command_line_takes_the_options_and_prints_the_bad_rows(tmp_path):
    write(tmp_path, "a.txt", "who~sku~stars~date\n1~2~-3~01/02/2024\n1~3~45~\n1~4~9~\n")
    options = "--columns user_id=who --scale=-10:10 --separator ~ --date-order mdy"
    command = f"load --ratings a.txt {options} --db test.duckdb"
    done = subprocess.run(
        [Path(sys.executable).with_name("recdb"), *command.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "line 3: rating 45 is outside" in done.stdout + done.stderr
    assert rows(database(tmp_path), "from ratings order by all") == [
        (1, 2, -3, datetime(2024, 1, 2)),
        (1, 4, 9, None),
    ]


@pytest.mark.parametrize(
    ("time", "expected"),
    [
        ("20240301", datetime(2024, 3, 1)),
        ("202403011230", datetime(2024, 3, 1, 12, 30)),
        ("20240301123045", datetime(2024, 3, 1, 12, 30, 45)),
    ],
)
def test_times_as_bare_digits_beside_a_zero_and_a_stray(tmp_path, time, expected):
    db = database(tmp_path)
    db.load(write(tmp_path, "r.csv", f"{HEADER}1,1,4,{time}\n1,2,4,0\n1,3,4,9999999999\n"))
    assert rows(db, "select rated_at from ratings where item_id = 1") == [(expected,)]
    assert rejected(db) == [(4, "1,3,4,9999999999", "the time 9999999999 cannot be read")]


def test_what_a_folder_holds_and_is_not_loaded_is_named(tmp_path):
    (tmp_path / "in/2024").mkdir(parents=True)
    for name in ("ratings.csv", "2024/ratings.csv", "more.csv.bz2"):
        write(tmp_path / "in", name, f"{HEADER}1,1,4,\n")
    notes = database(tmp_path).load(tmp_path / "in").notes
    assert [note.partition(":")[0] for note in notes[:2]] == [
        "Skipped more.csv.bz2",
        "Skipped the folder 2024",
    ]


def test_threads_may_each_start_a_database(tmp_path):
    file = write(tmp_path, "r.csv", f"{HEADER}1,1,4,\n")
    with ThreadPoolExecutor(3) as pool:
        loads = pool.map(lambda n: recdb.connect(tmp_path / f"{n}.duckdb").load(file), range(3))
    assert [summary.added for summary in loads] == [1, 1, 1]


@pytest.mark.parametrize("title", ["CaféBar", "NoЯth", "Up★Down"])
def test_short_utf_8_is_not_taken_for_windows_1252(tmp_path, title):
    db = database(tmp_path)
    db.load(items=write(tmp_path, "a.csv", f"id,title\n1,{title}\n"))
    assert rows(db, "select title from items") == [(title,)]
