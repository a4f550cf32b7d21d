"""Time recdb against its peers on a MovieLens folder, and print a Markdown table."""

import argparse
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.speed.contest import Row, all_rows
from benchmarks.speed.workload import Workload

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LK_NUM_THREADS")
_COLUMNS = ("work", "contender", "median", "peak memory", "recdb is", "target", "result")


def main() -> None:
    rows = all_rows()
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=rows, default=list(rows))
    parser.add_argument("--repeats", type=int, default=5, help="timed runs after one to warm up")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--no-peers", action="store_true", help="time recdb alone")
    parser.add_argument(
        "--peer-python",
        action="append",
        default=[],
        help="another environment's interpreter, for a peer that cannot be installed beside recdb",
    )
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        workload = Workload(options.folder.resolve(), Path(scratch), options.threads)
        ratings = _work(sys.executable, workload)["ratings"]
        print(f"{workload.folder.name}: {ratings:,} ratings, {workload.threads} threads\n")
        _print_cells(*_COLUMNS)
        _print_cells(*["---"] * len(_COLUMNS))
        for name in options.only:
            _contest(rows[name], workload, ratings, options)


def _contest(row: Row, workload: Workload, ratings: int, options: argparse.Namespace) -> None:
    ours = None
    for number, contender in enumerate(row.contenders[: 1 if options.no_peers else None]):
        if not contender.ratings[0] <= ratings <= contender.ratings[1]:
            continue
        label = (row.work if number == 0 else "", contender.name)
        pythons = (sys.executable, *options.peer_python)
        python = next((python for python in pythons if _has(python, contender.needs)), None)
        if python is None:
            _print_cells(*label, "", "", "", "", "not installed")
            continue
        found = _work(python, workload, row.name, number, options.repeats)
        ours = ours or found["seconds"]
        ratio = verdict = ""
        if contender.target is not None:
            speedup = found["seconds"] / ours
            ratio = f"{speedup:.3g}× as fast"
            verdict = (
                f"{contender.target:.3g}×: {'met' if speedup >= contender.target else 'MISSED'}"
            )
        memory = f"{found['bytes'] / 1e6:,.0f} MB"
        _print_cells(*label, _duration(found["seconds"]), memory, ratio, verdict, found["check"])


def _work(python: str, workload: Workload, *job: object) -> Any:
    arguments = (workload.folder, workload.scratch, workload.threads, *job)
    done = subprocess.run(
        [python, "-m", "benchmarks.speed.worker", *map(str, arguments)],
        cwd=Path(__file__).parents[2],
        env=os.environ | dict.fromkeys(_THREAD_VARIABLES, str(workload.threads)),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stderr or f"{job} ended with status {done.returncode}.")
    return json.loads((workload.scratch / "result.json").read_text())


@cache
def _has(python: str, module: str) -> bool:
    test = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))"
    return subprocess.run([python, "-c", test, module]).returncode == 0


def _duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.1 else f"{1000 * seconds:.3g} ms"


def _print_cells(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
