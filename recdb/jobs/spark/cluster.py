"""The one place that gives Spark work, and that says what went wrong there."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from py4j.protocol import Py4JError
from pyspark import TaskContext, cloudpickle
from pyspark.errors import PySparkException

from recdb.errors import RecdbError, StorageError
from recdb.jobs.spark.session import own_session, pandas_warning_hidden
from recdb.sql_files import sql_text

_SPARK_FAILURES = (Py4JError, PySparkException, ConnectionError)
_INSTALLING = (
    "Install recdb and its spark extra for every executor, and name that Python in PYSPARK_PYTHON."
)


class Cluster:
    """Starts Spark when it is first needed."""

    def __init__(self, spark: Any, folder: Path) -> None:
        self.folder = folder
        self._given = spark
        self._stack = ExitStack()
        self._numbers = count()

    def close(self) -> None:
        self._stack.close()

    def new_path(self, purpose: str) -> Path:
        return self.folder / f"{next(self._numbers)}-{purpose}"

    def each(self, task: Callable[[int], None], tasks: int) -> None:
        """Call `task` with each number below `tasks`. Spark repeats those of a lost executor."""
        with self.working() as session:
            _run_tasks(session, self.folder, task, tasks)

    def query(self, name: str, tables: Mapping[str, Path], **parameters: object) -> Path:
        """Run `sql/<name>.sql` with these Parquet folders as the tables of `_core`."""
        text = re.sub(r"\$(\w+)", r":\1", sql_text(name).replace("_core.", "core_"))
        result = self.new_path("result")
        with self.working() as session:
            for table, path in tables.items():
                self.read(path).createOrReplaceTempView(f"core_{table}")
            session.sql(text, args=parameters).write.parquet(url(result))
        return result

    def read(self, path: Path) -> Any:
        # Otherwise Spark reads the path as a pattern.
        return self._session.read.option("__globPaths__", "false").parquet(url(path))

    @contextmanager
    def working(self) -> Iterator[Any]:
        """A failure here fails one step, which the next refresh tries again, unless Spark died."""
        session = self._session
        try:
            yield session
        except _SPARK_FAILURES as error:
            kind = RecdbError if _is_alive(session) else StorageError
            raise kind(f"Spark failed: {_reason(error)}") from error

    @cached_property
    def _session(self) -> Any:
        try:
            spark = self._given
            if isinstance(spark, str):
                spark = self._stack.enter_context(own_session(spark))
            # Our views stay out of the caller's session.
            session = spark.newSession()
            _run_tasks(session, self.folder, lambda number: None, 2)
        except _SPARK_FAILURES as error:
            reason = _reason(error)
            advice = f" {_INSTALLING}" if re.search("No module|PyArrow|recdb [0-9]", reason) else ""
            raise StorageError(f"Spark could not start work: {reason}{advice}") from error
        return session


def url(path: Path) -> str:
    """A bare path would mean HDFS on some clusters. Hadoop wants no percent-encoding."""
    return f"file://{path}"


def _run_tasks(session: Any, folder: Path, task: Callable[[int], None], tasks: int) -> None:
    pickled, release = cloudpickle.dumps(task), version("recdb")

    # This travels as code and names nothing of recdb's, so it can say that recdb is missing.
    def run(batches: Iterator[Any]) -> Iterator[Any]:
        import pickle
        import sys
        from importlib.metadata import distributions

        if next((found.version for found in distributions(name="recdb")), None) != release:
            raise ImportError(f"An executor's Python, {sys.executable}, lacks recdb {release}.")
        if not folder.is_dir():
            raise OSError(
                f"An executor cannot see {folder}. Every executor needs the staging folder at that"
                " path, and a user or group that may write in it."
            )
        from recdb.kernels.threads import limit_threads

        with limit_threads(TaskContext.get().cpus()):
            for batch in batches:
                for number in batch["id"].to_pylist():
                    pickle.loads(pickled)(number)
        yield from ()

    with pandas_warning_hidden():
        work = session.range(tasks, numPartitions=tasks).mapInArrow(run, "id long")
    work.write.format("noop").mode("append").save()


def _is_alive(session: Any) -> bool:
    try:
        return bool(session.sparkContext.defaultParallelism)
    except (*_SPARK_FAILURES, AttributeError):
        return False


def _reason(error: Exception) -> str:
    """The line that names the cause, out of Python's and Java's stack traces."""
    try:
        text = str(error).strip()
    except _SPARK_FAILURES:  # The text is in a Java that has gone.
        return "its Java process has ended."
    if "JAVA_GATEWAY_EXITED" in text:
        return "Java ended at once. Spark needs Java 17 or later."
    causes = re.findall(r"^(?:: |Caused by: )?[\w.]*(?:Error|Exception): (.+)", text, re.MULTILINE)
    return str(causes[-1] if causes else text.partition("\n")[0])[:500]
