"""What the command line adds: printing, notes and exit codes."""

import csv
import hashlib
import io
import json
import os
import pty
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support import cli, command, planted

import recdb


def recdb_in(folder, *arguments):
    words = [sys.executable, "-m", "recdb", *arguments]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True)


def test_rows_print_as_a_table_csv_or_json(refreshed):
    expected = refreshed.recommend(1, n=3)
    lines = cli(refreshed, "recommend", 1, "-n", 3, "--explain").stdout.splitlines()
    assert lines[0].split() == [*expected.columns, "reason"]
    assert expected.title[0] in lines[2]
    assert "because you liked Space Film" in lines[2]
    as_json = json.loads(cli(refreshed, "recommend", 1, "-n", 3, "--format", "json").stdout)
    assert as_json == expected.to_dict("records")
    as_csv = csv.DictReader(io.StringIO(cli(refreshed, "recommend", 1, "--format", "csv").stdout))
    assert [float(row["score"]) for row in as_csv][:3] == list(expected.score)
    assert float(cli(refreshed, "predict", 1, 2).stdout) == round(refreshed.predict(1, 2), 4)


def test_text_stays_text_in_a_terminal_and_a_spreadsheet(refreshed):
    query = "select '=1+1 é' as formula, -5 as number, chr(27) || '[2J[bold]' as escape"
    ascii_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = cli(
        refreshed,
        "sql",
        "-",
        "--format",
        "csv",
        input=query.replace("é", "' || chr(233) || '"),
        env=ascii_locale,
    )
    assert printed.stdout.splitlines()[1].startswith("'=1+1 é,-5,")
    assert " [2J[bold]" in cli(refreshed, "sql", query).stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["recommend", 1, "--model", "svdd"], 1, "Unknown model 'svdd'"),
        (["recommend", 999], 0, "User 999 is unknown"),
        (["top-items", "--genre", "Horor"], 0, "There are: Comedy, Romance, Space"),
        (["rate", 1, 1, -3], 1, "outside this database's scale"),
        (["train", "svd", "--set", "factors"], 1, "--set takes"),
        (["sql", "from nowhere"], 1, "nowhere"),
    ],
)
def test_a_mistake_is_one_message_on_stderr(refreshed, arguments, status, message):
    assert message in cli(refreshed, *arguments, status=status).stderr


def test_a_question_imports_nothing_heavy(refreshed):
    words = command(refreshed, "recommend", 1)
    words.insert(1, "-Ximporttime")
    imported = {
        line.split("|")[-1].strip() for line in subprocess.getoutput(" ".join(words)).split("\n")
    }
    assert "duckdb" in imported
    assert not imported & {"pandas", "numba", "scipy", "alembic", "sklearn", "plotly"}


def test_a_days_work(tmp_path):
    ratings, items = planted()
    ratings.to_csv(tmp_path / "ratings.csv", index=False)
    items.to_csv(tmp_path / "movies.csv", index=False)
    db = recdb.connect(tmp_path / "day.duckdb")
    assert f"Added {len(ratings):,} ratings" in cli(db, "load", tmp_path).stdout
    cli(db, "train", "svd", "--name", "small", "--set", "factors=3")
    assert "factors=3" in cli(db, "models").stdout
    cli(db, "rate", 900, "Space Film 3", 5)
    cli(db, "export", tmp_path / "lists.csv", "-n", 2)
    assert len((tmp_path / "lists.csv").read_text().splitlines()) == 1 + 2 * 81
    assert "Erased user 900" in cli(db, "forget", 900).stdout


def test_a_terminal_gets_a_progress_bar(db):
    ours, theirs = pty.openpty()
    options = {"stderr": theirs, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen(command(db, "migrate"), stdout=subprocess.DEVNULL, **options):
        os.close(theirs)
        with open(ours, "rb") as terminal:  # noqa: PTH123
            shown = b""
            while b"publishing" not in shown:
                shown += terminal.read1()
    assert b"\x1b[" in shown


def test_the_demo_keeps_away_from_other_data(refreshed):
    assert "holds other data" in cli(refreshed, "demo", status=1).stderr


@pytest.fixture
def mirror(tmp_path):
    served = tmp_path / "served"
    served.mkdir()
    with zipfile.ZipFile(served / "ml-1m.zip", "w") as archive:
        archive.writestr("ml-1m/ratings.dat", "1::2::5::978300760\n")
    digest = hashlib.md5((served / "ml-1m.zip").read_bytes()).hexdigest()
    (served / "ml-1m.zip.md5").write_text(f"MD5 (ml-1m.zip) = {digest}\n")
    (served / "ml-10m.zip").write_text("cut short")
    (served / "ml-10m.zip.md5").write_text(f"{digest}  ml-10m.zip\n")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served))
    threading.Thread(target=server.serve_forever).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


def test_download_checks_what_it_fetches(mirror, tmp_path):
    done = recdb_in(tmp_path, "download", "ml-1m", "--mirror", mirror)
    assert (done.stdout, "GroupLens" in done.stderr) == ("ml-1m.zip\n", True)
    assert recdb.connect(tmp_path / "new.duckdb").load(tmp_path / "ml-1m.zip").added == 1
    for name, message in (("ml-10m", "does not match"), ("ml-20m", "404"), ("x", "Choose from")):
        failed = recdb_in(tmp_path, "download", name, "--mirror", mirror)
        assert (failed.returncode, message in failed.stderr) == (1, True), failed.stderr
        assert not (tmp_path / f"{name}.zip").exists()


def test_a_personal_export_says_what_did_not_match(refreshed, tmp_path):
    file = tmp_path / "mine.csv"
    file.write_text("title,rating\nSpace Film 3,5\nNo Such Film,4\n")
    done = cli(refreshed, "recommend-for", "--from", file)
    assert done.stderr.splitlines() == [
        "Matched 1 item, and not 1 row:",
        "  line 3: 'No Such Film': it is not in this database",
    ]
    assert "Space Film" in done.stdout.splitlines()[2]
