"""Run the heavy steps of a job on Apache Spark."""

from os import PathLike
from typing import Any

from recdb.errors import RecdbError
from recdb.jobs.job import Hire


def hire_spark(spark: Any, staging: str | PathLike[str] | None) -> Hire:
    raise RecdbError("This version of recdb cannot run on Spark yet.")
