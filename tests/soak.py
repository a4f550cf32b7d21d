"""Read and rate from other processes while a schedule is killed again and again.

python tests/soak.py KILLS [SEED]
"""

import multiprocessing
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from support import command, planted, sql_client

import recdb

ONE_GENERATION = """
select (select count(*) from ratings) = (select sum(rating_count) from item_stats)
    and (select count(*) from user_stats) = (select count(*) from user_factors)
    and (select count(*) from recommend(1)) = 10
"""


def read_in_python(path, stop):
    db, reads, newest = recdb.connect(path), 0, [()]
    loaded = len(planted()[0])
    while not stop.wait(0.2):
        assert db.rows.recommend(1).column("source") == ["hybrid"] * 10
        assert db.sql_rows(ONE_GENERATION).values == [(True,)]
        assert newest <= (newest := db.sql_rows("select max(started_at) from runs").values)
        assert db.status().ratings >= loaded
        reads += 1
    return reads


def read_in_sql(path, stop):
    reads = 0
    while not stop.wait(0.2):
        with sql_client(recdb.connect(path)) as client:
            assert client.execute(ONE_GENERATION).fetchall() == [(True,)]
        reads += 1
    return reads


def rate(path, stop, first_user):
    """Gives what was acknowledged. Each new user rates within one taste group."""
    db, chance, expected, calls = recdb.connect(path), random.Random(first_user), {}, 0
    while not stop.wait(0.2):
        pair = first_user + calls // 20, chance.randint(1, 30)
        calls += 1
        if pair in expected and chance.random() < 0.5:
            db.unrate(*pair)
            del expected[pair]
        else:
            expected[pair] = chance.choice([4, 5])
            db.rate(*pair, expected[pair])
        mine = {item: rating for (user, item), rating in expected.items() if user == pair[0]}
        assert {row[0]: row[2] for row in db.rows.history(pair[0]).values} == mine
    return expected


def kill_at_random(db, kills, seed):
    """Each kill falls a random time after a random step, so all stages of a job are hit."""
    chance = random.Random(seed)
    steps = ["copying", "waiting ratings", "co-ratings", "installing", "publishing", "publishing"]
    for _ in range(kills):
        options = ["--every", "0.2s", "--force"]
        step = chance.choice(steps)
        if step != "co-ratings" and chance.random() < 0.8:
            options.append("--ratings-only")
        arguments = command(db, "refresh", *options)
        with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as job:
            try:
                for line in job.stderr:
                    assert "failed" not in line, line
                    if step in line:
                        break
                time.sleep(chance.expovariate(12))
                assert job.poll() is None
            finally:
                job.kill()


def soak(folder, kills, seed=0):
    db, (ratings, items) = recdb.connect(folder / "soak.duckdb"), planted()
    db.load(ratings=ratings, items=items)
    db.refresh()
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, context.Pool(4) as pool:
        stop = manager.Event()
        readers = [
            pool.apply_async(read, (db.path, stop)) for read in (read_in_python, read_in_sql)
        ]
        raters = [pool.apply_async(rate, (db.path, stop, first)) for first in (10**5, 10**6)]
        try:
            kill_at_random(db, kills, seed)
        finally:
            stop.set()
        reads = [reader.get() for reader in readers]
        expected = {pair: rating for rater in raters for pair, rating in rater.get().items()}

    db.refresh(ratings_only=True)
    stored = db.sql_rows("select user_id, item_id, rating from ratings where user_id >= 1e5").values
    assert sorted(stored) == sorted((*pair, rating) for pair, rating in expected.items())
    assert min(reads) > 0
    assert expected
    runs = dict(db.sql_rows("select status, count(*) from runs group by all").values)
    return {"kills": kills, "reads": sum(reads), "ratings": len(expected), "runs": runs}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(soak(Path(scratch), *map(int, sys.argv[1:])))
