"""One contender's process. It writes what it measured to `result.json` in the scratch folder."""

import json
import resource
import statistics
import sys
import time
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from benchmarks.speed.contest import Contender, all_rows
from benchmarks.speed.workload import Workload

LONG_RUN = 10
"""Seconds after which warming up makes no difference, and one run is enough."""


def measure(contender: Contender, workload: Workload, repeats: int) -> dict[str, object]:
    with _thread_limit(contender, workload.threads), workload.cleanup:
        trial = contender.prepare(workload)
        times: list[float] = []
        while len(times) <= repeats and not (times and times[0] > LONG_RUN):
            result = None  # The last result would otherwise count toward this run's memory.
            start = time.perf_counter()
            result = trial.run()
            times.append(time.perf_counter() - start)
        whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
        peak = max(resource.getrusage(who).ru_maxrss for who in whose)
        return {
            "seconds": statistics.median(times[1:] or times) / trial.operations,
            "bytes": peak if sys.platform == "darwin" else peak * 1024,
            "check": trial.check(result),
        }


def _thread_limit(contender: Contender, threads: int) -> AbstractContextManager[None]:
    if contender.target is not None:
        return nullcontext()  # Peers take theirs from the environment, or as an argument.
    from recdb.kernels.threads import limit_threads

    return limit_threads(threads)


if __name__ == "__main__":
    folder, scratch, threads, *job = sys.argv[1:]
    workload = Workload(Path(folder), Path(scratch), int(threads))
    if job:
        row, number, repeats = job
        found = measure(all_rows()[row].contenders[int(number)], workload, int(repeats))
    else:
        found = {"ratings": workload.split(), "database": str(workload.database)}
    (workload.scratch / "result.json").write_text(json.dumps(found))
