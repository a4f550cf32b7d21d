"""Whatever happens to a job, the file stays whole."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb
import pytest
from sqlalchemy import func, select
from support import cli, command, planted, rows, sql_client, start_python

import recdb
from recdb import BusyError, RecdbError

RATINGS = len(planted()[0])
WRITER = """
import sys, duckdb
client = duckdb.connect(sys.argv[1])
client.execute("create table mine as select 7 as lucky")
print("open", flush=True)
sys.stdin.read()
"""


def count(db):
    return db.sql("select count(*) as n from ratings").n[0]


def assert_whole_and_tidy(db, ratings):
    assert db.refresh().ok
    assert count(db) == ratings
    assert not list(db.path.parent.glob("*.draft"))


def start_refresh(db, until, *options):
    """A refresh that has got as far as the step `until`."""
    job = subprocess.Popen(command(db, "refresh", *options), stderr=subprocess.PIPE, text=True)
    assert any(until in line for line in job.stderr)
    return job


def test_readers_follow_a_publish_and_old_clients_keep_their_view(db):
    with sql_client(db) as old, db.engine.connect():
        db.rate(900, 1, 5)
        db.refresh(ratings_only=True)
        assert old.execute("select count(*) from ratings").fetchall() == [(RATINGS,)]
    with db.engine.connect() as connection:
        query = select(func.count()).select_from(recdb.tables.ratings)
        assert connection.scalar(query) == count(db) == RATINGS + 1


def test_a_full_disk_fails_the_job_and_loses_nothing(db):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (db.path.stat().st_size // 2,) * 2)

    db.rate(900, 1, 5)
    before = db.path.read_bytes()
    failed = cli(db, "refresh", status=1, preexec_fn=fill_disk)
    assert "File too large" in failed.stderr.splitlines()[-1]
    assert db.path.read_bytes() == before
    assert db.status().runs[0]["status"] == "failed"
    assert_whole_and_tidy(db, RATINGS + 1)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_job_changes_nothing_and_is_recorded(db, stop):
    db.rate(900, 1, 5)
    job = start_refresh(db, "co-ratings")
    job.send_signal(stop)
    said = job.communicate()[1]
    assert count(db) == RATINGS
    if stop != signal.SIGKILL:
        assert (job.returncode, "Traceback" in said) == (130, False)
        assert said.splitlines()[-1].startswith("Interrupted")
        assert not list(db.path.parent.glob("*.draft"))
    assert_whole_and_tidy(db, RATINGS + 1)
    assert list(db.sql("from runs order by started_at").status[-2:]) == ["failed", "ok"]


def test_a_second_job_waits_or_says_that_it_is_busy(db):
    db.rate(900, 1, 5)
    first = start_refresh(db, "co-ratings")
    first.send_signal(signal.SIGSTOP)
    assert "Another recdb job" in cli(db, "refresh", "--wait", 0, status=75).stderr
    db.rate(901, 1, 5)
    assert len(db.recommend(901)) == 10
    first.send_signal(signal.SIGCONT)
    assert_whole_and_tidy(db, RATINGS + 2)
    first.communicate()
    assert first.returncode == 0


def test_a_read_write_client_is_named_and_its_log_survives_its_crash(db):
    db.rate(900, 1, 5)
    db.close()
    client = start_python(WRITER, db.path)
    assert client.stdout.readline() == "open\n"
    for attempt in (db.refresh, db.migrate, lambda: db.recommend(1)):
        with pytest.raises(BusyError, match="opened it read-write"):
            attempt()
    client.kill()
    client.communicate()
    assert Path(f"{db.path}.wal").exists()
    assert_whole_and_tidy(db, RATINGS + 1)
    assert rows(db.sql("from mine")) == [(7,)]
    assert not Path(f"{db.path}.wal").exists()


def test_a_read_write_client_in_the_same_process_is_found_too(db):
    with duckdb.connect(db.path), pytest.raises(BusyError):
        db.migrate()


def test_a_users_own_objects_survive_every_job(tmp_path):
    path = tmp_path / "shop.duckdb"
    with duckdb.connect(path) as client:
        client.execute("create table licensed as select 1 as item_id; create table items (x int)")
    db, (ratings, items) = recdb.connect(path), planted()
    with pytest.raises(RecdbError, match="of your own called items"):
        db.load(ratings=ratings)
    with duckdb.connect(path) as client:
        client.execute("alter table items rename to my_items")
    db.load(ratings=ratings, items=items)
    db.sql("create view row_1 as from top_items(99) join licensed using (item_id)", write=True)
    with pytest.raises(RecdbError, match="nope"):
        db.sql("delete from licensed; select nope", write=True)
    db.load(ratings=ratings.head(99), replace=True)
    db.forget(2)
    assert list(db.sql("from row_1").item_id) == [1]
    assert db.sql("from my_items").empty


def test_a_type_that_old_clients_cannot_read_is_named(db):
    with duckdb.connect() as client:
        client.execute(f"attach '{db.path.with_name('new.duckdb')}' as file; use file")
        client.execute("create table odd as select 1::variant as v")
    with pytest.raises(RecdbError, match=r"main\.odd"):
        recdb.connect(db.path.with_name("new.duckdb")).load(ratings=planted()[0])


def test_permissions_and_symlinks_survive(db, tmp_path):
    db.path.chmod(0o640)
    link = tmp_path / "link.duckdb"
    link.symlink_to(db.path)
    recdb.connect(link).rate(900, 1, 5)
    recdb.connect(link).refresh(ratings_only=True)
    assert link.is_symlink()
    assert count(db) == RATINGS + 1
    assert {file.stat().st_mode & 0o777 for file in tmp_path.glob("copy.*")} == {0o640}


@pytest.mark.parametrize("content", [b"", b"user_id,item_id\n1,2\n"])
def test_the_wrong_file_is_refused_and_kept(tmp_path, content):
    wrong = tmp_path / "ratings.csv"
    wrong.write_bytes(content)
    db = recdb.connect(wrong)
    for attempt in (lambda: db.recommend(1), lambda: db.load(ratings=planted()[0])):
        with pytest.raises(RecdbError, match="cannot be opened as a database"):
            attempt()
    assert wrong.read_bytes() == content


def test_a_newer_format_is_refused(db):
    db.sql("update _core.alembic_version set version_num = '9999'", write=True)
    for attempt in (db.refresh, db.migrate, lambda: db.recommend(1)):
        with pytest.raises(RecdbError, match="newer recdb"):
            attempt()


MIGRATION = """
from alembic import op
revision, down_revision = "9000", "{last}"
def upgrade():
    op.execute("alter table _core.tags add column mood varchar")
    op.execute("{then}")
"""


def test_a_later_recdb_migrates_on_the_copy(db, tmp_path):
    later = tmp_path / "later" / "recdb_migrations"
    shutil.copytree(Path(__file__).parents[1] / "migrations", later)
    last = max(file.name[:4] for file in later.glob("versions/*.py"))
    options = {
        "env": os.environ | {"PYTHONPATH": str(later.parent), "PYTHONDONTWRITEBYTECODE": "1"}
    }
    before, expected = db.path.read_bytes(), cli(db, "recommend", 1).stdout

    (later / "versions/9000_next.py").write_text(MIGRATION.format(last=last, then="select oops"))
    assert "recdb migrate" in cli(db, "recommend", 1, status=1, **options).stderr
    assert "oops" in cli(db, "migrate", status=1, **options).stderr
    assert db.path.read_bytes() == before

    (later / "versions/9000_next.py").write_text(MIGRATION.format(last=last, then="select 1"))
    cli(db, "migrate", **options)
    assert cli(db, "recommend", 1, **options).stdout == expected


def test_a_reader_needs_no_right_to_write(db):
    db.rate(1, 60, 5)
    db.close()
    reader = (
        "import os, sys, recdb; recdb.connect(sys.argv[1]).rows.history(1)\n"
        "os.chdir(os.path.dirname(sys.argv[1]))\n"
        "os.geteuid() or os.setuid(65534)\n"
        "print(60 in recdb.connect(sys.argv[1]).rows.history(1).column('item_id'))"
    )
    with tempfile.TemporaryDirectory() as folder:
        for file in db.path.parent.iterdir():
            Path(shutil.copy(file, folder)).chmod(0o444)
        Path(folder).chmod(0o555)
        path = Path(folder, db.path.name)
        done = subprocess.run([sys.executable, "-c", reader, path], capture_output=True, text=True)
        assert done.stdout == "True\n", done.stderr


def test_nothing_is_written_when_nothing_changed(db):
    identity = db.path.stat().st_ino
    assert db.refresh().status == "unchanged"
    assert not db.load(ratings=planted()[0]).changed
    assert db.path.stat().st_ino == identity


@pytest.mark.slow
def test_the_file_does_not_grow_over_50_refreshes(db):
    sizes = [db.refresh(force=True) and db.path.stat().st_size for _ in range(50)]
    assert max(sizes[25:]) <= max(sizes[:5])
