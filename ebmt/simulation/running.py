"""Runs the blocks of a study on threads or an executor, and hands their results back in order."""

import math
import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from threading import Event
from typing import Any, TypeVar

from ebmt.fast.threads import thread_count
from ebmt.simulation.settings import Population, Settings

T = TypeVar("T")
Work = Callable[[Settings, Population, int, Event | None], T]

_TASK = 1e7  # values handled by a task: a few hundredths of a second, unless one block is more
_QUEUE = 256  # tasks in flight on an executor, whose number of workers is not known
_DELAY = 1.0  # seconds before a progress bar appears


def _run(
    work: Work[T], settings: Settings, population: Population, blocks: range, stop: Event | None
) -> list[T]:
    return [work(settings, population, block, stop) for block in blocks]


def _tasks(settings: Settings) -> Iterator[tuple[int, range]]:
    """Yield a population's number and some of its blocks, in order."""
    fits = math.prod(settings.shape[:3])
    for i, population in enumerate(settings.populations):
        blocks = settings.blocks(population)
        values = population.block * (population.size + 500) * (10 + fits)
        step = max(1, int(_TASK / values))
        for start in blocks[::step]:
            yield i, blocks[start : start + step]


def _watched() -> bool:
    """Whether someone is there to see a progress bar. The book's build sets the variable."""
    if "EBMT_BUILD_CACHE" in os.environ or sys.stderr is None:
        return False
    return "ipykernel" in sys.modules or sys.stderr.isatty()


def _bar(total: int, progress: bool | None) -> Any:
    # The text bar also works in a notebook, where the graphical one would need ipywidgets.
    from tqdm import tqdm

    shown = _watched() if progress is None else progress
    delay = 0 if progress else _DELAY
    return tqdm(total=total, unit=" replications", disable=not shown, delay=delay, leave=False)


def results(
    work: Work[T], settings: Settings, executor: Executor | None, progress: bool | None
) -> Generator[tuple[int, T], None, None]:
    """Yield (population's number, work(settings, population, block, stop)) for each block in order.

    Close the generator to cancel what is still queued, and to set `stop` for what is running.
    """
    queue: deque[tuple[int, range, Future[list[T]]]] = deque()
    with ExitStack() as stack:
        room = _QUEUE
        if executor is None:
            executor = pool = ThreadPoolExecutor(thread_count(), thread_name_prefix="ebmt")
            stack.callback(pool.shutdown, wait=False)
            room = 4 * thread_count()
        # An event cannot travel to another process.
        stop = Event() if isinstance(executor, ThreadPoolExecutor) else None
        if stop is not None:
            stack.callback(stop.set)
        stack.callback(lambda: [future.cancel() for _, _, future in reversed(queue)])
        total = settings.replications * len(settings.populations)
        bar = stack.enter_context(_bar(total, progress))

        def oldest() -> Iterator[tuple[int, T]]:
            i, blocks, future = queue[0]
            while not future.done() and not wait([future], timeout=0.25).done:
                bar.update(0)  # so that the bar appears before a long first block ends
            yield from ((i, result) for result in future.result())
            queue.popleft()
            size = settings.populations[i].block
            bar.update(min(blocks.stop * size, settings.replications) - blocks.start * size)

        for i, blocks in _tasks(settings):
            future = executor.submit(_run, work, settings, settings.populations[i], blocks, stop)
            queue.append((i, blocks, future))
            if len(queue) >= room:
                yield from oldest()
        while queue:
            yield from oldest()
