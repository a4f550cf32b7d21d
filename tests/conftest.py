import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import copy_of, planted

import recdb

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=15,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets, which may not be redistributed with the project."""
    if "RECDB_TEST_DATA" not in os.environ:
        pytest.skip("set RECDB_TEST_DATA to a folder of public data sets")
    return Path(os.environ["RECDB_TEST_DATA"])


@pytest.fixture(scope="session")
def refreshed(tmp_path_factory):
    """Planted tastes with the standard models. Shared, so never changed: see `db`."""
    ratings, items = planted()
    with recdb.connect(tmp_path_factory.mktemp("planted") / "planted.duckdb") as db:
        db.load(ratings=ratings, items=items)
        assert db.refresh().ok
        yield db


@pytest.fixture
def db(refreshed, tmp_path):
    """A copy of `refreshed` for one test to change."""
    with copy_of(refreshed, tmp_path) as copy:
        yield copy


@pytest.fixture(scope="session")
def ml_100k(public_data, tmp_path_factory):
    with recdb.connect(tmp_path_factory.mktemp("ml") / "ml-100k.duckdb") as db:
        db.load(public_data / "ml-100k")
        assert db.refresh().ok
        yield db
