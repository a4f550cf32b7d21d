"""Run the heavy steps of a job on Apache Spark.

The ratings go to a shared folder as Parquet, in parts of whole users. Spark SQL and MLlib read
them there, and so do numbered tasks that call recdb's own kernels. All results come back as
Parquet in the same folder. Executors import this package, so it loads little until it is hired.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from recdb.errors import RecdbError

if TYPE_CHECKING:
    from recdb.jobs.job import Hire
    from recdb.jobs.worker import Worker
    from recdb.store.engine import Limits
    from recdb.store.publishing import Draft


def hire_spark(spark: Any, staging: str | os.PathLike[str] | None) -> "Hire":
    """`spark` is a master URL, or a session that stays the caller's. Nothing starts yet."""
    if spark is None:
        raise RecdbError("--staging is the folder for a run on Spark. Add --spark MASTER.")
    _require_software(needs_java=isinstance(spark, str))

    from recdb.jobs.spark.cluster import Cluster
    from recdb.jobs.spark.session import is_local, master_of
    from recdb.jobs.spark.staging import checked_staging, clear_abandoned, run_folder
    from recdb.jobs.spark.worker import SparkWorker

    local = is_local(master_of(spark))
    if staging is None and not local:
        raise RecdbError(
            "A cluster needs --staging FOLDER: a folder that this machine and every executor"
            " have at the same path."
        )
    shared = None if staging is None else checked_staging(staging)
    if shared:
        clear_abandoned(shared)

    @contextmanager
    def hire(draft: "Draft", limits: "Limits") -> Iterator["Worker"]:
        with (
            run_folder(shared or draft.folder, private=local) as folder,
            closing(Cluster(spark, folder)) as cluster,
        ):
            yield SparkWorker(draft, limits, cluster)

    return hire


def _require_software(needs_java: bool) -> None:
    missing = []
    if find_spec("pyspark") is None:
        missing.append("pyspark (in recdb's folder: pip install '.[spark]')")
    home = os.environ.get("JAVA_HOME")
    if needs_java and not shutil.which(Path(home, "bin", "java") if home else "java"):
        where = f"JAVA_HOME is {home}, which has none" if home else "on PATH, or in JAVA_HOME"
        missing.append(f"Java 17 or later ({where})")
    if missing:
        raise RecdbError(f"To run on Spark, install {' and '.join(missing)}.")
