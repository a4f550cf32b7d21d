"""The manual's examples run on the demo's data, and print what the pages show."""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from manual import PAGES, ROOT, examples
from support import sql_client

import recdb
from recdb.cli.output import table
from recdb.store.session import Rows

TAKE_LONG = ("evaluation.md", "report.md")
TESTED_APART = ("algorithms.md", "input-files.md", "spark.md")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    run_command("recdb demo", cwd=folder)
    return folder / "recdb-demo.duckdb"


@pytest.fixture
def desk(demo, tmp_path, monkeypatch):
    """A working folder with the files that the pages speak of."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RECDB_DB", raising=False)
    for name in ("recdb.duckdb", demo.name):
        shutil.copy(demo, name)
    shutil.copytree(ROOT / "data/sample", "data/sample")
    (tmp_path / "incoming").mkdir()
    ratings = pd.read_csv("data/sample/ratings.csv")
    for name, part in (("u1.base", ratings.index % 5 > 0), ("u1.test", ratings.index % 5 == 0)):
        ratings[part].to_csv(name, sep="\t", header=False, index=False)
    return tmp_path


def run_command(line, **options):
    words = [sys.executable, "-m", *shlex.split(line, comments=True)]
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{line}\n{done.stderr}"
    return done.stdout


def run_sql(code):
    with sql_client(recdb.connect("recdb.duckdb")) as client:
        for statement in client.extract_statements(code):
            result = client.execute(statement.query)
            rows = Rows(tuple(column[0] for column in result.description), result.fetchall())
            assert rows.values, statement.query
    return table(rows)


def assert_shown(printed, shown):
    """Scores may differ in their last digits between processors."""
    found, expected = (re.split(r"(-?\d+\.\d+)", " ".join(t.split())) for t in (printed, shown))
    assert found[::2] == expected[::2]
    assert list(map(float, found[1::2])) == pytest.approx(
        list(map(float, expected[1::2])), abs=1e-3
    )


def runnable(page):
    found = [each for each in examples(page) if each.language in ("sh", "sql", "python")]
    return [each for each in found if each.language != "sh" or "recdb " in each.code]


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=pytest.mark.slow if page in TAKE_LONG else ())
        for page in PAGES
        if runnable(page) and page not in TESTED_APART
    ],
)
def test_the_examples_run(page, desk, capsys):
    names = {"db": recdb.connect()}
    for example in runnable(page):
        if example.language == "sql":
            printed = run_sql(example.code)
        elif example.language == "python":
            exec(example.code, names)
            printed = capsys.readouterr().out
        else:
            printed = "".join(
                map(run_command, re.findall(r"^recdb .*", example.code, re.MULTILINE))
            )
        if example.output:
            assert_shown(printed, example.output)


def test_the_ways_to_load(desk):
    ratings = pd.read_csv("data/sample/ratings.csv", nrows=50)
    shutil.copytree("data/sample", "ml-100k")
    shutil.copy("data/sample/movies.csv", "stock.csv")
    ratings.to_excel("reviews.xlsx")
    ratings.iloc[:, :2].assign(plays=7).to_csv("plays.tsv", sep="\t", index=False)
    lines = [line for line in examples("input-files.md")[0].code.splitlines() if "://" not in line]
    assert len(lines) == 3
    for number, line in enumerate(lines):
        assert "Added" in run_command(line, env=os.environ | {"RECDB_DB": f"{number}.duckdb"})


@pytest.mark.slow
def test_a_new_algorithm_takes_one_file(tmp_path):
    """The contract suite finds it in a copy of the package, and it passes."""
    ignored = shutil.ignore_patterns("*.pyc")
    for folder in ("recdb", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignored)
    (tmp_path / "recdb/models/divisive.py").write_text(examples("algorithms.md")[-1].code)
    assert "divisive" in run_command("recdb algorithms", cwd=tmp_path)
    outcome = run_command("pytest tests/test_contract.py -k divisive", cwd=tmp_path)
    assert int(re.search(r"(\d+) passed", outcome)[1]) >= 9
