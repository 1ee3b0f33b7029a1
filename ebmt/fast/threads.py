"""Threads for kernels that release the GIL.

numba's own threading layers are unsafe across Python threads (workqueue) or after a fork
(GNU OpenMP). A plain pool is safe in both. NUMBA_NUM_THREADS sets its size.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numba

T = TypeVar("T")


def thread_count() -> int:
    """How many threads share a large job."""
    return int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(1, thread_count() - 1), thread_name_prefix="ebmt")


if hasattr(os, "register_at_fork"):
    # A child inherits the pool but not its threads.
    os.register_at_fork(after_in_child=_pool.cache_clear)


def spread(task: Callable[[int, int], T], count: int, grain: int) -> list[T]:
    """Run `task(start, stop)` over range(count), in a part per thread of at least `grain` items.

    The parts depend on the thread count, so a sum must go by fixed blocks: make those the items.
    """
    parts = max(1, min(thread_count(), count // grain))
    ends = [count * i // parts for i in range(parts + 1)]
    others = [_pool().submit(task, ends[i], ends[i + 1]) for i in range(1, parts)]
    return [task(0, ends[1]), *(future.result() for future in others)]
