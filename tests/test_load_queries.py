"""Loading from another database."""

import getpass
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import traceback
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from loading import database, ratings, rejected, rows

from recdb import RecdbError

PASSWORD = "s3cret-w0rd"


def test_a_query_can_be_repeated(tmp_path):
    db, url = database(tmp_path), f"sqlite:///{tmp_path}/shop.db"
    query = "select * from reviews where sku like 'A%'"
    with closing(sqlite3.connect(tmp_path / "shop.db", isolation_level=None)) as shop:
        shop.execute("create table reviews (customer, sku, stars)")
        shop.execute("insert into reviews values (1, 'A', 4), ('007', 'A', 2.5), (3, 'A', null)")
        db.load(url=url, query=query)
        assert not db.load(url=url, query=query).changed
        for stars in (5, 4):
            shop.execute("update reviews set stars = ? where customer = 1", [stars])
            assert db.load(url=url, query=query).updated == 1
        with pytest.raises(RecdbError, match="readonly"):
            db.load(url=url, query="with unused as (select 1) delete from reviews returning *")
    assert ratings(db) == [("007", "A", 2.5), ("1", "A", 4)]
    assert rejected(db) == [(3, "3,A,", "the rating is missing")]


@pytest.mark.parametrize(
    "url",
    [
        f"nosuch://me:{PASSWORD}@/db",
        f"me:{PASSWORD}",
        f"nosuch://me:a@{PASSWORD}@/db",
        f"nosuch://localhost:1/db?password=a@{PASSWORD}",
    ],
)
def test_a_bad_url_does_not_show_its_password(tmp_path, url):
    with pytest.raises(RecdbError) as refusal:
        database(tmp_path).load(url=url, query="select 1")
    assert PASSWORD not in "".join(traceback.format_exception(refusal.value))


@pytest.fixture
def postgres():
    """The URL of a server of this test's own, on loopback."""
    pytest.importorskip("psycopg", reason="the PostgreSQL driver is not installed")
    programs = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not programs:
        pytest.skip("Debian's postgresql package is not installed")
    # PostgreSQL refuses to run as root.
    owner = "postgres" if getpass.getuser() == "root" else None
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if owner:
            shutil.chown(folder, owner)

        def run(program, *arguments):
            command = [programs[-1].with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--no-sync", "-U", "shop", "-A", "scram-sha-256", "--pwfile", "password")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k ''")
        try:
            yield f"postgresql+psycopg://shop:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.mark.slow
def test_postgresql(postgres, tmp_path):
    db, customer = database(tmp_path), "0f8fad5b-d9cb-469f-a165-70867728950e"
    query = f"""
        select '{customer}'::uuid as customer_id, n as product_id,
            nullif(n % 5, 0)::numeric(3, 1) + 0.5 as stars,
            '2024-03-01 12:00+02'::timestamptz as created_at
        from generate_series(3, 5) as n
    """
    messages = [str(db.load(url=postgres, query=query))]
    when = datetime(2024, 3, 1, 10)
    assert rows(db, "from ratings order by all") == [
        (customer, 3, 3.5, when),
        (customer, 4, 4.5, when),
    ]
    for url, bad_query, cause in [
        (postgres, "select * from nowhere", "does not exist"),
        (postgres.replace(PASSWORD, PASSWORD + "x"), query, "authentication failed"),
    ]:
        with pytest.raises(RecdbError, match=cause) as refusal:
            db.load(url=url, query=bad_query)
        messages += traceback.format_exception(refusal.value)
    messages += map(str, rows(db, "from runs") + rows(db, "from rejected_rows"))
    assert PASSWORD not in "".join(messages)
    assert not any(PASSWORD.encode() in file.read_bytes() for file in tmp_path.iterdir())
