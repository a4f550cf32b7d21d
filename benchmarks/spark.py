"""One refresh here and the same on Spark: `python -m benchmarks.spark FOLDER`.

FOLDER holds ratings.csv and movies.csv, as `benchmarks.simulate` writes them. The report has each
step's time, each process's peak memory, and whether both engines published the same rows.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd
import psutil

import recdb

MEGABYTE = 2**20
COMPARED = {
    "item_stats": "item_id, rating_count, rating_mean::float",
    "user_stats": "user_id, rating_count, rating_mean::float",
    "co_ratings": "*",
    "item_similarity": "*",
    "user_similarity": "*",
    "recommendations": "user_id, rank, item_id",
}


@dataclass(frozen=True)
class Measured:
    seconds: pd.Series
    peaks: Counter[str]
    load: float


def prepare(folder: Path, path: Path, extras: list[str]) -> None:
    """A database in which every step is due. svd is left out: it runs locally either way."""
    with recdb.connect(path) as db:
        first = pd.read_csv(folder / "ratings.csv", nrows=5000)
        db.load(ratings=first)
        db.refresh()
        db.drop_model("svd")
        for algorithm in extras:
            db.train(algorithm)
        db.load(folder)
        db.unrate(first.iat[0, 0], first.iat[0, 1])


def refresh(path: Path, options: list[str], settings: dict[str, str], cap: int | None) -> Measured:
    command = [sys.executable, "-m", "recdb", "refresh", "--force", "--db", str(path), *options]
    flags = " ".join(f"--conf {name}={value}" for name, value in settings.items())
    environment = os.environ | {"PYSPARK_SUBMIT_ARGS": f"{flags} pyspark-shell"}
    peaks: Counter[str] = Counter()
    load, started = os.getloadavg()[0], time.perf_counter()
    with psutil.Popen(command, env=environment, stdout=sys.stderr) as job:
        while job.poll() is None:
            with suppress(psutil.Error):
                peaks |= memory_now(job, cap)
            time.sleep(0.1)
    whole = time.perf_counter() - started
    if job.returncode:
        raise subprocess.CalledProcessError(job.returncode, command)
    with recdb.connect(path) as db:
        steps = pd.DataFrame(list(db.sql("from runs order by started_at desc").steps[0]))
    seconds = steps.set_index("step").seconds
    seconds["whole command"] = whole
    return Measured(seconds, peaks, load)


def memory_now(job: psutil.Process, cap: int | None) -> Counter[str]:
    """Resident megabytes. An executor past the cap is killed, as a cluster manager would."""
    found = Counter({"recdb": resident(job)})
    for java in job.children():
        found["Spark's driver"] = resident(java)
        for executor in java.children():
            if not any(word.endswith("ExecutorBackend") for word in executor.cmdline()):
                continue
            own = resident(executor)
            workers = [each for each in executor.children(True) if each.name() != "java"]
            python = sum(map(resident, workers))
            found |= Counter(
                {"an executor": own + python, "its Java": own, "its Python": python},
            )
            if cap and own + python > cap:
                print(f"Killing an executor that takes {own + python} MB.")
                executor.kill()
    return found


def resident(process: psutil.Process) -> int:
    return int(process.memory_info().rss // MEGABYTE)


def differences(local: Path, spread: Path) -> pd.DataFrame:
    rows = {}
    with duckdb.connect() as client:
        for relation, columns in COMPARED.items():
            for name, path in (("here", local), ("there", spread)):
                client.execute(f"attach '{path}' as file (read_only); use file")
                client.execute(
                    f"create or replace temp table {name} as select {columns} from {relation}"
                )
                client.execute("use memory; detach file")
            parts = ("from here", "from there", "from there except from here")
            rows[relation] = [client.sql(part).shape[0] for part in parts]
    return pd.DataFrame(rows, ["rows here", "on Spark", "of those, unlike any here"]).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--also", nargs="+", default=[], metavar="ALGORITHM")
    parser.add_argument("--executors", type=int, default=2)
    parser.add_argument("--heap", type=int, default=1024, help="each executor's Java heap, in MB")
    parser.add_argument("--cap", type=int, help="MB for an executor's Java and Python together")
    asked = parser.parse_args()
    master = f"local-cluster[{asked.executors},1,{asked.heap}]"
    settings = {"spark.executor.memory": f"{asked.heap}m"}

    with tempfile.TemporaryDirectory() as scratch:
        local, spread = Path(scratch, "local.duckdb"), Path(scratch, "spread.duckdb")
        prepare(asked.folder, local, asked.also)
        for suffix in ("", ".inbox"):
            shutil.copy(f"{local}{suffix}", f"{spread}{suffix}")
        runs = {
            "local": refresh(local, [], {}, None),
            master: refresh(spread, ["--spark", master], settings, asked.cap),
        }
        print("Load average before each:", *(f"{run.load:.1f}" for run in runs.values()))
        print("\nSeconds", pd.DataFrame({k: run.seconds for k, run in runs.items()}).round(1))
        print("\nPeak resident MB", pd.DataFrame({k: run.peaks for k, run in runs.items()}))
        print("\n", differences(local, spread))


if __name__ == "__main__":
    main()
