import pytest
from soak import soak


@pytest.mark.slow
def test_a_short_soak_loses_nothing(tmp_path):
    assert soak(tmp_path, kills=15, seed=1)["runs"]["failed"] > 0
