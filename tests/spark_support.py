"""What the Spark tests share. Importing it skips a module where Spark is absent."""

import os
import shutil
import time
from contextlib import suppress

import pandas as pd
import psutil
import pytest

pytest.importorskip("pyspark", reason="pyspark is not installed: pip install '.[spark]'")
if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
    pytest.skip("Spark needs Java 17 or later", allow_module_level=True)

CLUSTER = "local-cluster[2,1,1024]"

KEYS = {
    "item_stats": "item_id",
    "user_stats": "user_id",
    "co_ratings": "item_id, other_item_id",
    "item_similarity": "model_name, item_id, other_item_id",
    "user_similarity": "model_name, user_id, other_user_id",
    "user_factors": "model_name, user_id",
    "item_factors": "model_name, item_id",
    "recommendations": "user_id, rank",
}


def assert_same(found, expected, relation, model=None, tolerance=1e-9):
    query = f"from {relation} {f'where model_name = {model!r}' if model else ''}"
    found, expected = (db.sql(f"{query} order by {KEYS[relation]}") for db in (found, expected))
    assert len(expected)
    pd.testing.assert_frame_equal(found, expected, rtol=tolerance, atol=tolerance)


def engines(run):
    assert run.ok, str(run)
    return {step.step: step.engine for step in run.steps}


def executors(parent):
    found = []
    for process in psutil.Process(parent).children(recursive=True):
        with suppress(psutil.Error):
            if any(word.endswith("ExecutorBackend") for word in process.cmdline()):
                found.append(process)
    return found


def wait_for(folder, pattern, seconds=300):
    """The first staged file that matches."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            for path in folder.glob(pattern):
                return path
        time.sleep(0.01)
    raise TimeoutError(f"nothing staged as {pattern}")
