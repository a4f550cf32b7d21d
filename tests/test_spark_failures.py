"""Runs of the command that start a Spark of their own, and go wrong."""

import os
import stat
import subprocess
import venv
from contextlib import contextmanager, suppress

import psutil
import pytest
from spark_support import CLUSTER, executors, wait_for
from support import cli, command

pytestmark = pytest.mark.slow


@pytest.fixture
def staging(tmp_path):
    (tmp_path / "staging").mkdir()
    return tmp_path / "staging"


@contextmanager
def refreshing(db, master, staging):
    """A refresh that has got as far as the first fit's tasks, and the processes below it."""
    arguments = command(db, "refresh", "--force", "--spark", master, "--staging", staging)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as driver:
        try:
            wait_for(staging, "*/*-part-*")
            yield driver, psutil.Process(driver.pid).children(recursive=True)
        finally:
            driver.kill()


def assert_all_end(processes):
    for process in psutil.wait_procs(processes, timeout=30)[1]:
        with suppress(psutil.NoSuchProcess):
            assert process.status() == psutil.STATUS_ZOMBIE


def test_killing_the_driver_leaves_the_served_file_and_the_next_run_clears_up(db, staging):
    served = db.path.read_bytes()
    with refreshing(db, CLUSTER, staging) as (driver, spark):
        (folder,) = filter(os.path.isdir, staging.iterdir())
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        assert executors(driver.pid)
        for process in spark:
            with suppress(psutil.NoSuchProcess):
                ports = [port for port in process.net_connections() if port.status == "LISTEN"]
                assert all(port.laddr.ip.endswith("127.0.0.1") for port in ports)
        # Another run clears only what is abandoned.
        cli(db, "refresh", "--spark", "local[1]", "--staging", staging)
        assert folder.exists()
        driver.kill()
    assert_all_end(spark)
    assert db.path.read_bytes() == served
    assert folder.exists()

    (staging / "recdb-notes.txt").touch()
    done = cli(db, "train", "item_knn", "--spark", "local[1]", "--staging", staging)
    assert " on spark" in done.stdout
    assert [path.name for path in staging.iterdir()] == ["recdb-notes.txt"]


def test_a_spark_that_dies_fails_the_run_and_blames_no_model(db, staging):
    served = db.path.read_bytes()
    with refreshing(db, "local[1]", staging) as (driver, spark):
        next(process for process in spark if process.name() == "java").kill()
        errors = driver.communicate(timeout=120)[1]
    assert driver.returncode == 1
    assert errors.splitlines()[-1].startswith("Spark failed:")
    assert_all_end(spark)
    assert db.path.read_bytes() == served
    assert list(staging.iterdir()) == []


def test_an_executor_without_recdb_is_named(db, staging, tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    environment = os.environ | {"PYSPARK_PYTHON": str(tmp_path / "bare/bin/python")}
    arguments = command(db, "refresh", "--force", "--spark", "local[1]", "--staging", staging)
    done = subprocess.run(arguments, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    assert "spark extra" in done.stderr.splitlines()[-1]
    assert "PYSPARK_PYTHON" in done.stderr.splitlines()[-1]
    assert list(staging.iterdir()) == []


def test_a_master_that_spark_cannot_read(db):
    arguments = command(db, "refresh", "--force", "--spark", "local[many]")
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Could not parse Master URL: 'local[many]'" in done.stderr.splitlines()[-1]
