"""A file of ratings into a published database, against merely parsing it."""

from tempfile import TemporaryDirectory

from benchmarks.speed.contest import Contender, Row, Trial
from benchmarks.speed.workload import Workload


def recdb_load(workload: Workload) -> Trial:
    import recdb

    def run() -> int:
        with TemporaryDirectory(dir=workload.scratch) as folder:
            db = recdb.connect(f"{folder}/load.duckdb", threads=workload.threads)
            return db.load(workload.ratings_file).added

    return Trial(run, lambda count: f"{count:,} ratings checked and stored")


def pandas_read(workload: Workload) -> Trial:
    import pandas as pd

    path = workload.ratings_file
    # pandas reads '::' only with its slow engine, so it is given a single colon.
    separator = {"ratings.dat": ":", "u.data": "\t"}.get(path.name, ",")
    header = 0 if separator == "," else None
    return Trial(
        lambda: len(pd.read_csv(path, sep=separator, header=header)),
        lambda count: f"{count:,} rows in memory",
    )


ROWS = [
    Row(
        "load",
        "load, checked and stored",
        [Contender("recdb", recdb_load), Contender("pandas.read_csv", pandas_read, 0.5, "pandas")],
    )
]
