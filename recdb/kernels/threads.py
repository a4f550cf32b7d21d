"""Running kernels side by side.

Work is always cut into tasks by the data alone, and BLAS runs on one thread inside a task, so that
results never depend on the number of threads.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import pairwise
from threading import Lock
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

Task = TypeVar("Task")
Result = TypeVar("Result")

_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


@contextmanager
def limit_threads(n: int | None) -> Iterator[None]:
    """Let kernels use at most `n` threads. None leaves the limit as it is."""
    token = _limit.set(n or _limit.get())
    try:
        with serial_blas():
            yield
    finally:
        _limit.reset(token)


class _SerialBlas:
    """The limit is the whole process's, so only the last thread to leave may lift it."""

    lock = Lock()
    limits = ExitStack()
    holders = 0


@contextmanager
def serial_blas() -> Iterator[None]:
    """Keep BLAS on one thread: its sums round differently when it splits them."""
    with _SerialBlas.lock:
        # Set anew each time, since another BLAS may have been imported meanwhile.
        _SerialBlas.limits.enter_context(threadpool_limits(1, user_api="blas"))
        _SerialBlas.holders += 1
    try:
        yield
    finally:
        with _SerialBlas.lock:
            _SerialBlas.holders -= 1
            if not _SerialBlas.holders:
                _SerialBlas.limits.close()


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _limit.get() or cores or 1


def in_parallel(work: Callable[[Task], object], tasks: Iterable[Task]) -> None:
    """Call `work` on every task, starting them in order. The calling thread takes its share."""
    waiting = deque(tasks)

    def drain() -> None:
        try:
            while True:
                try:
                    task = waiting.popleft()
                except IndexError:
                    return
                work(task)
        finally:
            waiting.clear()  # After a failure or Ctrl-C, the other threads stop too.

    threads = thread_count()
    helpers = [
        _pool(os.getpid(), threads - 1).submit(drain) for _ in range(min(threads, len(waiting)) - 1)
    ]
    try:
        drain()
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
        wait(started)
    for helper in started:
        helper.result()


def map_in_parallel(work: Callable[[Task], Result], tasks: Iterable[Task]) -> list[Result]:
    """Like `in_parallel`, with the results in the order of the tasks."""
    results: dict[int, Result] = {}

    def keep(numbered: tuple[int, Task]) -> None:
        results[numbered[0]] = work(numbered[1])

    in_parallel(keep, enumerate(tasks))
    return [results[number] for number in range(len(results))]


def spans(length: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `length`."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def even_spans(starts: NDArray[Any], count: int) -> list[slice]:
    """At most `count` slices over the rows of a sparse matrix, each with about as many entries."""
    cuts = np.searchsorted(starts[:-1], np.linspace(0, starts[-1], count, endpoint=False))
    return [slice(*ends) for ends in pairwise(sorted({*cuts.tolist(), len(starts) - 1}))]


@cache
def _pool(process: int, size: int) -> ThreadPoolExecutor:
    """One pool for each process, because threads do not survive a fork."""
    return ThreadPoolExecutor(size, thread_name_prefix="recdb-kernel")
