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


def _separator(workload: Workload) -> str:
    # pandas reads '::' only with its slow engine, so it is given a single colon.
    return {"ratings.dat": ":", "u.data": "\t"}.get(workload.ratings_file.name, ",")


def duckdb_store(workload: Workload) -> Trial:
    import duckdb

    def run() -> None:
        with (
            TemporaryDirectory(dir=workload.scratch) as folder,
            duckdb.connect(f"{folder}/bare.duckdb", config={"threads": workload.threads}) as client,
        ):
            client.read_csv(workload.ratings_file, sep=_separator(workload)).create("ratings")

    return Trial(run, lambda _: "stored, with no check, keys or summaries")


def pandas_read(workload: Workload) -> Trial:
    import pandas as pd

    path, separator = workload.ratings_file, _separator(workload)
    header = 0 if separator == "," else None
    return Trial(
        lambda: len(pd.read_csv(path, sep=separator, header=header)),
        lambda count: f"{count:,} rows in memory",
    )


ROWS = [
    Row(
        "load",
        "load, checked and stored",
        [
            Contender("recdb", recdb_load),
            Contender("DuckDB alone", duckdb_store),
            Contender("pandas.read_csv", pandas_read, 0.5, "pandas"),
        ],
    )
]
