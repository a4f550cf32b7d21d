import base64
import json
import os
import re
import shutil
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import recdb

TITLE = "</script><script>console.error(1)</script>"
MARKUP = "<b>B</b> &amp; $x$ %{y}"
TAG = "<img src=x> 東京"
WITHOUT_MODELS = {
    "ratings",
    "ratings_per_user",
    "most_rated",
    "best_rated",
    "item_counts",
    "item_means",
    "long_tail",
    "mean_by_count",
    "missing_values",
}


@pytest.fixture(scope="module")
def ratings():
    """Item 0 is the most rated. The last 5 of the 45 items have no ratings."""
    random = np.random.default_rng(0)
    users, items = np.nonzero(random.random((60, 40)) < 0.95 * 0.93 ** np.arange(40))
    return pd.DataFrame(
        {
            "user_id": [f"person-{user}" for user in users],
            "item_id": items,
            "rating": random.integers(1, 6, len(users)),
            "timestamp": 1_500_000_000 + random.integers(0, 200_000_000, len(users)),
        }
    )


@pytest.fixture(scope="module")
def db(tmp_path_factory, ratings):
    folder = tmp_path_factory.mktemp("report")
    items = pd.DataFrame(
        {
            "item_id": range(45),
            "title": [TITLE, MARKUP, "2012", "2012", *(f"Film {n}" for n in range(4, 45))],
            "genres": ["Drama|<i>Noir"] * 30 + ["Drama"] * 10 + [None] * 5,
            "spoken_languages": ["en|fr"] * 9 + ["en"] * 36,
            "keywords": "heist|road trip",
            "<u>budget</u>": [None] * 9 + [5] * 36,
        }
    )
    tags = pd.DataFrame({"user_id": "person-1", "item_id": [0, 1, 2], "tag": [TAG, TAG, "fun"]})
    with recdb.connect(folder / "films.duckdb") as db:
        db.load(ratings=ratings, items=items, tags=tags)
        (folder / "drop").mkdir()
        batch = folder / "drop" / "person-7.csv"
        batch.write_text("user_id,item_id,rating\nperson-7,1,oops\n")
        os.utime(batch, (0, 0))
        db.refresh(watch=folder / "drop")
        with pytest.raises(recdb.RecdbError):
            db.train("content", name="broken", fields="<s>plot</s>")
        yield db


@pytest.fixture(scope="module")
def evaluation(db):
    return db.evaluate(["item_knn"])


@pytest.fixture(scope="module")
def figures(db, evaluation):
    return db.figures(evaluation)


@pytest.fixture(scope="module")
def report(db, evaluation):
    path = db.path.with_name("report.html")
    db.report(path, evaluation)
    return path


@dataclass
class Visit:
    page: object
    errors: list = field(default_factory=list)
    requests: list = field(default_factory=list)


@pytest.fixture(scope="module")
def visit():
    """Opens a report, waits for its figures, and notes all that it logs or asks for."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("chromium is not on PATH")

    def open_page(path, width=1200):
        seen = Visit(browser.new_page(viewport={"width": width, "height": 900}))
        seen.page.on("console", lambda message: seen.errors.append(message.text))
        seen.page.on("pageerror", lambda error: seen.errors.append(error.message))
        seen.page.on("request", lambda request: seen.requests.append(request.url))
        seen.page.goto(path.as_uri(), timeout=90_000)
        seen.page.wait_for_selector("body:not([aria-busy])", timeout=90_000)
        seen.requests.remove(path.as_uri())
        return seen

    quiet = ["background-networking", "component-update", "sync", "quic", "gpu"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium,
            args=[f"--disable-{feature}" for feature in quiet],
            chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
        )
        yield open_page
        browser.close()


def ranked(figure):
    """The names and values of a figure of labelled bars."""
    names = [text.strip() for text in figure.data[-1].text]
    return list(zip(names, figure.layout.yaxis.ticktext, strict=True))


def run(*arguments, before=""):
    program = f"import sys\n{before}\nfrom recdb.cli import main\nmain()"
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_page_draws_offline_and_text_stays_text(visit, report, figures, evaluation):
    seen = visit(report)
    page = seen.page
    assert page.locator(".plot:has(svg .trace)").count() == len(figures) == 18
    most_rated = [text.strip() for text in page.locator("#most_rated text").all_text_contents()]
    assert {TITLE, MARKUP} <= set(most_rated)
    assert most_rated.count("2012") == 2
    assert "<i>Noir" in page.text_content("#genres")
    assert TITLE in page.text_content("#examples")
    assert "because you liked" in page.text_content("#examples")
    assert "Complete: items.keywords" in page.text_content("#catalog")
    assert "<s>plot</s>" in page.text_content("#history")
    assert evaluation.attrs["verdict"].splitlines()[0] in page.text_content("#models")
    for figure, point, text in [("most_rated", 1, TITLE), ("tag_cloud", 0, TAG)]:
        page.evaluate(f"Plotly.Fx.hover('{figure}', [{{curveNumber: {point}, pointNumber: 0}}])")
        assert text in page.text_content(f"#{figure} .hovertext")

    page.click("#model_comparison .updatemenu-header")
    page.click("#model_comparison .updatemenu-dropdown-button:has-text('recall')")
    page.wait_for_selector("#model_comparison .xtitle:has-text('recall')")
    page.set_viewport_size({"width": 360, "height": 800})
    page.wait_for_selector("#refresh_steps .main-svg[width^='30']")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert (seen.errors, seen.requests) == ([], [])


def test_the_browser_check_notices_errors_and_requests(visit, tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/logo.png"
        (tmp_path / "bad.html").write_text(f"{TITLE}<script>nothing()</script><img src={address}>")
        seen = visit(tmp_path / "bad.html")
        server.shutdown()
    assert seen.errors[:2] == ["1", "nothing is not defined"]
    assert seen.requests == [address]


def test_the_page_is_small_and_names_no_user(db, report):
    assert "person-7" in str(db.status().runs)
    page = re.sub(r'id="library">[^<]+', "", report.read_text(encoding="utf-8"))
    assert "load failed" in page
    assert "person-" not in page
    assert len(page) < 200_000
    assert report.stat().st_size < 2_500_000


def test_the_counts(report, ratings):
    tiles = dict(re.findall(r'<dt>(.*?)</dt><dd class="amount">(.*?)<', report.read_text("utf-8")))
    rated = ratings.item_id.nunique()
    assert tiles == {
        "Ratings": f"{len(ratings):,}",
        "Users": "60",
        "Items": "45",
        "Rated items": str(rated),
        "Unrated items": str(45 - rated),
        "Sparsity": f"{1 - len(ratings) / (60 * rated):.1%}",
    }


def test_activity_figures_equal_pandas(figures, ratings):
    bars = figures["ratings"].data[0]
    assert dict(zip(bars.x, bars.y, strict=True)) == ratings.rating.value_counts().to_dict()
    months = pd.to_datetime(ratings.timestamp, unit="s").dt.to_period("M").dt.start_time
    bars = figures["ratings_over_time"].data[0]
    assert dict(zip(bars.x, bars.y, strict=True)) == months.value_counts().to_dict()
    counts = ratings.user_id.value_counts()
    users, given = figures["ratings_per_user"].data
    assert users.y == pytest.approx([(counts <= most).mean() for most in users.x])
    assert given.y == pytest.approx([counts[counts <= x].sum() / len(ratings) for x in given.x])


def test_item_figures_equal_pandas(figures, ratings):
    stats = ratings.groupby("item_id").rating.agg(["count", "mean"])
    doubling, _ = np.histogram(stats["count"], 2 ** np.arange(8))
    assert list(figures["item_counts"].data[0].y) == list(doubling[doubling > 0])
    fifths, _ = np.histogram(stats["mean"].round(9), np.arange(5, 26) / 5)
    assert list(figures["item_means"].data[0].y) == list(fifths[fifths > 0])
    head, tail = figures["long_tail"].data
    by_count = sorted(stats["count"], reverse=True)
    assert [*head.y, *tail.y[1:]] == by_count
    dots = figures["mean_by_count"].data[0]
    assert set(zip(dots.x, dots.y, strict=True)) <= set(stats.round(6).itertuples(index=False))
    assert np.exp(dots.marker.color).round().sum() == len(stats)
    assert [int(count) for _, count in ranked(figures["most_rated"])] == by_count[:12]
    best = stats["mean"][stats["count"] >= by_count[35]].nlargest(12)
    assert [mean for _, mean in ranked(figures["best_rated"])] == [f"{m:.2f}" for m in best]


def test_catalog_figures(figures):
    assert ranked(figures["genres"]) == [("Drama", "40"), ("&#60;i&#62;Noir", "30")]
    assert ranked(figures["languages"]) == [("English", "45"), ("French", "9")]
    missing = dict(ranked(figures["missing_values"]))
    assert list(missing.values()) == ["20.0%", "11.1%"]
    assert missing["items.genres"] == "11.1%"
    svg = base64.b64decode(figures["tag_cloud"].layout.images[0].source.split(",")[1])
    assert [word.text for word in ElementTree.fromstring(svg).findall("{*}text")] == [TAG, "fun"]


def test_the_comparison_shows_each_interval(db, evaluation):
    figure = db.figure("model_comparison", evaluation)
    dots, names = figure.data[0], figure.layout.yaxis.ticktext
    expected = evaluation[evaluation.metric == "ndcg@10"].set_index("model")
    assert list(names) == list(expected.value.sort_values(ascending=False, kind="stable").index)
    shown = expected.loc[[names[row] for row in dots.y]]
    assert np.subtract(dots.x, dots.error_x.arrayminus) == pytest.approx(list(shown.low))
    assert np.add(dots.x, dots.error_x.array) == pytest.approx(list(shown.high))


@pytest.mark.parametrize(
    ("values", "users", "options", "absent"),
    [
        (np.linspace(-10, 10, 90), 9, {}, set()),
        (np.geomspace(1, 352_698, 90).round(), 9, {"implicit": True}, set()),
        (np.ones(90), 9, {"implicit": True}, {"ratings", "best_rated", "item_means"}),
        (np.array([4]), 1, {}, {"best_rated", "item_means", "long_tail"}),
    ],
    ids=["any scale", "play counts", "clicks", "one rating"],
)
def test_bare_ratings(tmp_path, values, users, options, absent):
    rows = np.arange(len(values))
    frame = pd.DataFrame({"user_id": rows % users, "item_id": [f"sku-{n // users}" for n in rows]})
    db = recdb.connect(tmp_path / "bare.duckdb")
    db.load(ratings=frame.assign(rating=values), **options)
    figures = db.figures()
    assert set(figures) == WITHOUT_MODELS - absent - ({"mean_by_count"} if absent else set())
    assert ranked(figures["most_rated"])[0] == ("Item sku-0", str(users))
    if "ratings" in figures:
        assert sum(figures["ratings"].data[0].y) == len(values)
        assert len(figures["ratings"].data[0].y) <= 21
    db.report(tmp_path / "bare.html")
    sections = re.findall(r'<section id="(\w+)"', (tmp_path / "bare.html").read_text("utf-8"))
    assert sections == ["activity", "items", "catalog"]


def test_items_alone(tmp_path):
    db = recdb.connect(tmp_path / "items.duckdb")
    db.load(items=pd.DataFrame({"item_id": [1, 2], "title": ["A", "B"], "genres": "Drama"}))
    result = run("report", tmp_path / "items.html", "--db", db.path)
    assert result.returncode == 0, result.stderr
    page = (tmp_path / "items.html").read_text("utf-8")
    assert re.findall(r'<section id="(\w+)"', page) == ["catalog"]
    drawn = json.loads(re.search(r'id="figures">(.*?)</script>', page)[1])
    assert list(drawn) == ["genres", "genre_cloud", "missing_values"]
    with pytest.raises(recdb.RecdbError, match=r"no data .* Choose from: genres, genre_cloud"):
        db.figure("long_tail")


def test_one_figure(db):
    assert db.figure("long_tail").layout.title.text == "The long tail"
    with pytest.raises(recdb.RecdbError, match=r"Unknown figure 'tail'.*long_tail"):
        db.figure("tail")


def test_evaluate_runs_the_comparison(db, tmp_path):
    db.report(tmp_path / "compared.html", evaluate=True)
    page = (tmp_path / "compared.html").read_text("utf-8")
    assert 'id="model_comparison"' in page
    assert "Verdict" in page


def test_a_failure_leaves_the_old_page(db, tmp_path):
    old = tmp_path / "report.html"
    old.write_text("old")
    with pytest.raises(recdb.RecdbError, match="no database"):
        recdb.connect(tmp_path / "missing.duckdb").report(old)
    with pytest.raises(recdb.RecdbError, match=r"db\.evaluate"):
        db.report(old, evaluate=pd.DataFrame())
    with pytest.raises(recdb.RecdbError, match="does not exist"):
        db.report(tmp_path / "nowhere" / "report.html")
    with pytest.raises(recdb.RecdbError, match=r"end its name in \.html"):
        db.report(db.path)
    full_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))"
    result = run("report", old, "--db", db.path, before=full_disk)
    assert (result.returncode, "Cannot write" in result.stderr) == (1, True)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(old.name, "old")]


def test_only_the_report_needs_the_extra(db, tmp_path):
    missing = "sys.modules.update(plotly=None, wordcloud=None)"
    assert run("status", "--db", db.path, before=missing).returncode == 0
    result = run("report", tmp_path / "report.html", "--db", db.path, before=missing)
    assert result.returncode == 1
    (message,) = result.stderr.splitlines()
    assert "pip install '.[report]'" in message
