"""Runs the blocks of a study on threads or an executor, and hands their results back in order."""

import os
import signal
import sys
import threading
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from threading import Event
from typing import Any, NamedTuple, TypeVar

from ebmt.fast.threads import thread_count
from ebmt.simulation.settings import Population, Settings

T = TypeVar("T")
Work = Callable[[Settings, Population, int, Event | None], T]

_TASK = 1e7  # values handled by a task: a few hundredths of a second, unless one block is more
_OVERHEAD = 500  # a fit costs this many values more than it has
_DRAWING = 10  # drawing and sorting the noise costs this many fits
_QUEUE = 256  # tasks in flight on an executor, whose number of workers is not known
_DELAY = 1.0  # seconds before a progress bar appears


class _Task(NamedTuple):
    """Some blocks of one population."""

    population: int
    blocks: range
    # Dask names a task by its arguments, and would hand a new run the cancelled task of an old one.
    run: str


def _run(work: Work[T], settings: Settings, task: _Task, stop: Event | None) -> list[T]:
    population = settings.populations[task.population]
    return [work(settings, population, block, stop) for block in task.blocks]


def _tasks(settings: Settings) -> Iterator[_Task]:
    """Yield the tasks of one run, in order."""
    run = uuid.uuid4().hex
    for i, population in enumerate(settings.populations):
        blocks = settings.blocks(population)
        values = population.block * (population.size + _OVERHEAD) * (_DRAWING + settings.fits)
        step = max(1, int(_TASK / values))
        for start in blocks[::step]:
            yield _Task(i, blocks[start : start + step], run)


def _bar(total: int, progress: bool | None) -> Any:
    # The text bar also works in a notebook, where the graphical one would need ipywidgets.
    from tqdm import tqdm

    options: dict[str, Any] = {"disable": not progress}
    if progress is None and sys.stderr and ("ipykernel" in sys.modules or sys.stderr.isatty()):
        options = {"delay": _DELAY}  # someone is watching; tqdm's own TQDM_DISABLE still hides it
    return tqdm(total=total, unit=" replications", leave=False, **options)


def _exit_on_sigterm(stack: ExitStack) -> None:
    """Let SIGTERM unwind the program, so that an executor can close and leave no workers."""
    main = threading.current_thread() is threading.main_thread()
    if main and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        owner = os.getpid()

        def leave(number: int, _: object) -> None:
            if os.getpid() != owner:  # a forked worker inherits the handler, and should just end
                signal.signal(number, signal.SIG_DFL)
                signal.raise_signal(number)
            sys.exit(128 + number)

        stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, leave))


def results(
    work: Work[T], settings: Settings, executor: Executor | None, progress: bool | None
) -> Generator[tuple[int, T], None, None]:
    """Yield (population's number, work(settings, population, block, stop)) for each block in order.

    Close the generator to cancel what is still queued, and to set `stop` for what is running.
    """
    queue: deque[tuple[_Task, Future[list[T]]]] = deque()
    with ExitStack() as stack:
        room = _QUEUE
        if executor is None:
            executor = pool = ThreadPoolExecutor(thread_count(), thread_name_prefix="ebmt")
            stack.callback(pool.shutdown, wait=False)
            room = 4 * thread_count()
        stop = None  # an event cannot travel to another process
        if isinstance(executor, ThreadPoolExecutor):
            stack.callback((stop := Event()).set)
        else:
            _exit_on_sigterm(stack)
        stack.callback(lambda: [future.cancel() for _, future in reversed(queue)])
        total = settings.replications * len(settings.populations)
        bar = stack.enter_context(_bar(total, progress))

        def oldest() -> Iterator[tuple[int, T]]:
            (i, blocks, _), future = queue[0]
            while not future.done() and not wait([future], timeout=0.25).done:
                bar.update(0)  # so that the bar appears before a long first block ends
            yield from ((i, result) for result in future.result())
            queue.popleft()
            size = settings.populations[i].block
            bar.update(min(blocks.stop * size, settings.replications) - blocks.start * size)

        for task in _tasks(settings):
            queue.append((task, executor.submit(_run, work, settings, task, stop)))
            if len(queue) >= room:
                yield from oldest()
        while queue:
            yield from oldest()
