"""Long-running refresh, the watched folder, and what a monitor sees."""

import json
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from datetime import datetime

import pytest
from support import cli, command

from recdb import RecdbError
from recdb.jobs.schedule import cron_trigger

HEADER = "user_id,item_id,rating\n"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def has_user(db, user):
    return not db.sql("from history(?)", [user]).empty


def test_a_schedule_outlives_a_failure_and_stops_on_sigterm(db, tmp_path):
    folder = tmp_path / "drop"
    arguments = command(db, "refresh", "--every", "1s", "--ratings-only", "--watch", folder)
    job = subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True)
    try:
        assert any("the schedule goes on" in line for line in job.stderr)
        folder.mkdir()
        db.rate(900, 1, 5)
        db.sql(f"copy (select 901 as user_id, 1 as item_id, 4 as rating) to '{folder}/new.csv'")
        wait_until(lambda: has_user(db, 900) and has_user(db, 901))
    finally:
        job.send_signal(signal.SIGTERM)
        said = job.communicate()[1]
    assert (job.returncode, said.splitlines()[-1]) == (0, "Stopped.")
    assert "\x1b" not in said


def test_watched_files_load_once_and_only_when_whole(db, tmp_path):
    folder = tmp_path / "drop"
    folder.mkdir()
    (folder / "good.csv").write_text(HEADER + "900,1,5\n")
    (folder / "bad.csv").write_text("just,some,words\n")
    (folder / "upload.csv.part").write_text(HEADER + "902,1,5\n")
    with (folder / "slow.csv").open("w") as slow:
        slow.write(HEADER + "901,1,4\n901,2")
        slow.flush()
        run = db.refresh(watch=folder, ratings_only=True)
        assert [step.step for step in run.steps if step.went_wrong] == ["load bad.csv"]
        assert [has_user(db, user) for user in (900, 901, 902)] == [True, False, False]
        slow.write("5,3\n")
    db.unrate(900, 1)
    assert db.refresh(watch=folder, ratings_only=True).ok
    assert list(db.history(901).item_id) == [1, 25]
    assert not has_user(db, 900)
    assert db.refresh(watch=folder, ratings_only=True).status == "unchanged"


def test_a_refresh_can_repeat_a_query(db, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop:
        shop.executescript("create table r as select 900 as user_id, 1 as item_id, 5 as rating")
    options = {"url": f"sqlite:///{tmp_path}/shop.db", "query": "select * from r"}
    assert db.refresh(ratings_only=True, **options).status == "ok"
    assert has_user(db, 900)
    assert db.refresh(ratings_only=True, **options).status == "unchanged"


@pytest.mark.parametrize(
    ("expression", "due"),
    [
        ("30 3 * * 0", "2027-01-10 03:30"),
        ("30 3 * * 7", "2027-01-10 03:30"),
        ("0 0 * * 1-5", "2027-01-06 00:00"),
        ("0 0 * * FRI,sat", "2027-01-08 00:00"),
        ("0 0 20 * 4", "2027-01-07 00:00"),
        ("0 0 6 * 4", "2027-01-06 00:00"),
        ("*/15 * * * *", "2027-01-05 12:15"),
        ("@monthly", "2027-02-01 00:00"),
    ],
)
def test_cron_expressions_mean_what_they_mean_to_cron(expression, due):
    tuesday = datetime(2027, 1, 5, 12, 1).astimezone()
    assert f"{cron_trigger(expression).get_next_fire_time(None, tuesday):%Y-%m-%d %H:%M}" == due


@pytest.mark.parametrize(
    "options",
    [{"every": "often"}, {"every": "0s"}, {"cron": "* * *"}, {"cron": "0 0 * * 8"}, {}],
)
def test_a_bad_schedule_is_refused_at_once(refreshed, options):
    with pytest.raises(RecdbError):
        refreshed.schedule(**options)


def test_status_tells_a_monitor_when_refreshes_stop(db):
    db.rate(900, 1, 5)
    report = json.loads(cli(db, "status", "--max-age", "1d", "--format", "json").stdout)
    assert (report["waiting"], report["runs"][0]["job"]) == (1, "refresh")
    assert "svd" in cli(db, "status", "--max-age", "0.001s", status=4).stdout

    db.refresh()
    fitted = db.status().up_to_date_at
    assert db.refresh().status == "unchanged"
    assert db.status().up_to_date_at > fitted
