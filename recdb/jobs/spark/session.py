"""Start and stop a Spark session."""

import os
import signal
import subprocess
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark import SparkContext
from pyspark.sql import SparkSession

from recdb.errors import RecdbError

_SETTINGS = {
    "spark.ui.showConsoleProgress": "false",
    # The driver and executors, who may be different users, remove each other's folders.
    "spark.hadoop.fs.permissions.umask-mode": "007",
}
_LOOPBACK = "127.0.0.1"
_LOCAL_SETTINGS = {
    "spark.ui.enabled": "false",
    "spark.driver.host": _LOOPBACK,
    "spark.driver.bindAddress": _LOOPBACK,
}


def master_of(spark: Any) -> str:
    if isinstance(spark, str):
        if SparkContext._active_spark_context is not None:
            raise RecdbError("This process has a Spark session already. Pass that as `spark`.")
        return spark
    if not isinstance(spark, SparkSession) or not hasattr(spark, "_jsc"):
        raise RecdbError(
            "`spark` takes a master URL, such as 'local[4]', or a SparkSession (not Spark Connect)."
        )
    if spark.sparkContext._jsc is None:
        raise RecdbError("That Spark session has been stopped.")
    return str(spark.sparkContext.master)


def is_local(master: str) -> bool:
    return master.partition("[")[0] in ("local", "local-cluster")


@contextmanager
def own_session(master: str) -> Iterator[Any]:
    """A session that leaves no process behind, so that each scheduled run starts afresh."""
    local = is_local(master)
    settings = _SETTINGS | (_LOCAL_SETTINGS if local else {})
    here = {"SPARK_LOCAL_IP": _LOOPBACK, "PYSPARK_PYTHON": sys.executable} if local else {}
    owns_java, on_interrupt = SparkContext._gateway is None, signal.getsignal(signal.SIGINT)
    session = None
    try:
        with _environment_defaults(here), pandas_warning_hidden():
            builder = SparkSession.builder.master(master).appName("recdb")
            try:
                session = builder.config(map=settings).getOrCreate()
            except Py4JJavaError as error:  # Its text lives in the Java that is about to be ended.
                raise Py4JError(str(error)) from None
        yield session
    finally:
        # Spark's own handler fails once its session is gone.
        if signal.getsignal(signal.SIGINT) is not on_interrupt:
            signal.signal(signal.SIGINT, on_interrupt)
        if session is not None:
            with suppress(Exception), warnings.catch_warnings(action="ignore"):
                session.stop()
        if owns_java:
            _end_java()


@contextmanager
def pandas_warning_hidden() -> Iterator[None]:
    """pyspark warns about the version of pandas, and recdb passes it no pandas object."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
        yield


def _end_java() -> None:
    """pyspark has no call for this. It would keep even a crashed Java for the next session."""
    gateway = SparkContext._gateway
    SparkContext._gateway = SparkContext._jvm = SparkContext._active_spark_context = None
    SparkSession._instantiatedSession = SparkSession._activeSession = None
    if gateway is None or gateway.proc is None:
        return
    gateway.shutdown()
    try:
        gateway.proc.communicate(timeout=30)  # Java exits when its input closes.
    except subprocess.TimeoutExpired:
        gateway.proc.kill()


@contextmanager
def _environment_defaults(defaults: Mapping[str, str]) -> Iterator[None]:
    added = {name: value for name, value in defaults.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            del os.environ[name]
