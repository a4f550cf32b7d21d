import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
