"""Threads for kernels that release the GIL.

numba's own threading layers are unsafe across Python threads (workqueue) or after a fork
(GNU OpenMP). A plain pool is safe in both. NUMBA_NUM_THREADS sets its size.
"""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TypeVar

import numba

T = TypeVar("T")

BLOCK = 1 << 16  # floats that fit in a core's own cache
_LONGEST = 64  # grains in a part: Ctrl-C is heard only between parts


def thread_count() -> int:
    """How many threads share a large job."""
    return int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(1, thread_count() - 1), thread_name_prefix="ebmt")


if hasattr(os, "register_at_fork"):
    # A child inherits the pool but not its threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)


def each(task: Callable[[int], T], count: int) -> list[T]:
    """Return `[task(i) for i in range(count)]`, with each thread taking the next i when it is free.

    The caller works too and never waits for a thread to start, so calls may nest.
    """
    if count < 2 or thread_count() < 2:
        return [task(i) for i in range(count)]
    results: dict[int, T] = {}
    waiting = deque(range(count))

    def work() -> None:
        try:
            while (i := _take(waiting)) is not None:
                results[i] = task(i)
        finally:
            waiting.clear()  # after an error or Ctrl-C, the others stop too

    others = []
    with suppress(RuntimeError):  # no thread can start, as when the interpreter is closing
        for _ in range(min(count, thread_count()) - 1):
            others.append(_pool().submit(work))
    work()
    for future in others:
        if not future.cancel():
            future.result()
    return [results[i] for i in range(count)]


def _take(waiting: deque[int]) -> int | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def spread(task: Callable[[int, int], T], count: int, grain: int) -> list[T]:
    """Run `task(start, stop)` over range(count), in parts of at least `grain` items.

    The parts depend on the thread count, so a sum must go by fixed blocks: make those the items.
    """
    parts = max(1, min(thread_count(), count // grain), count // (_LONGEST * grain))
    return each(lambda i: task(count * i // parts, count * (i + 1) // parts), parts)


def by_block(task: Callable[[slice], T], count: int) -> list[T]:
    """Run `task` on each block of range(count). The blocks do not depend on the thread count."""
    if count <= BLOCK:
        return [task(slice(0, BLOCK))]
    return each(lambda i: task(slice(i * BLOCK, (i + 1) * BLOCK)), -(-count // BLOCK))
