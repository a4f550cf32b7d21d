"""Data and processes that many tests share."""

import shutil
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd

import recdb

GROUPS = ("space", "romance")
ITEMS_A_GROUP = 30
USERS_A_GROUP = 40
UNRATED_ITEM = 2 * ITEMS_A_GROUP + 1


def group_of_item(item):
    return GROUPS[(item - 1) // ITEMS_A_GROUP % 2]


def group_of_user(user):
    return GROUPS[(user - 1) // USERS_A_GROUP]


def planted(seed=0):
    """Two taste groups, who rate many of their own items high and a few of the others' low."""
    random = np.random.default_rng(seed)
    ids = np.arange(1, 2 * ITEMS_A_GROUP + 1)
    rows = []
    for user in range(1, 2 * USERS_A_GROUP + 1):
        own = np.array([group_of_item(item) == group_of_user(user) for item in ids])
        for pool, count, stars in ((ids[own], 14, [4, 5]), (ids[~own], 3, [1, 2])):
            chance = 1 / (np.arange(len(pool)) + 10)
            for item in random.choice(pool, count, replace=False, p=chance / chance.sum()):
                rows.append((user, item, random.choice(stars), random.integers(1e9, 1.1e9)))
    ratings = pd.DataFrame(rows, columns=["user_id", "item_id", "rating", "timestamp"])
    items = pd.DataFrame({"item_id": [*ids, UNRATED_ITEM]})
    items["title"] = [f"{group_of_item(i).title()} Film {i} ({1960 + i})" for i in items.item_id]
    items["genres"] = [group_of_item(i).title() + "|Comedy" * (i % 3 == 0) for i in items.item_id]
    return ratings, items


def with_text_ids(ratings, items):
    """The same data, with ids that sort as the numbers do."""
    ratings = ratings.assign(
        user_id=ratings.user_id.map("u{:03}".format), item_id=ratings.item_id.map("{:03}".format)
    )
    return ratings, items.assign(item_id=items.item_id.map("{:03}".format))


def copy_of(db, folder):
    return recdb.connect(shutil.copy(db.path, folder / "copy.duckdb"))


def command(db, *arguments):
    return [
        sys.executable,
        "-m",
        "recdb",
        *map(str, arguments),
        "--db",
        str(getattr(db, "path", db)),
    ]


def cli(db, *arguments, status=0, **options):
    done = subprocess.run(command(db, *arguments), capture_output=True, text=True, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def start_python(code, *arguments):
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def sql_client(db):
    """A plain DuckDB connection, as any SQL user would open."""
    client = duckdb.connect()
    client.execute(f"attach '{db.path}' as file (read_only); use file")
    return client


def rows(frame):
    return list(frame.itertuples(index=False, name=None))


def assert_same_list(found, expected, tolerance=1e-5):
    """The same rows, allowing a swap only between scores that agree within the tolerance."""
    assert list(found.source) == list(expected.source)
    np.testing.assert_allclose(found.score, expected.score, atol=tolerance, rtol=tolerance)
    for place in np.flatnonzero(found.item_id.to_numpy() != expected.item_id.to_numpy()):
        gaps = np.abs(expected.score.to_numpy() - expected.score.iloc[place])
        near_tie = ((gaps > 0) & (gaps < tolerance)).any()
        assert near_tie, f"{list(found.item_id)} is not {list(expected.item_id)}"


def all_bytes(db):
    return b"".join(file.read_bytes() for file in db.path.parent.rglob("*") if file.is_file())
