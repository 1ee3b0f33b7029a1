"""Running many claims: over the cores, with progress, and once per build of the book."""

import hashlib
import multiprocessing
import os
import pickle
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple

from tqdm import tqdm

from ebmt import lemmas, sources
from ebmt.arguments import whole
from ebmt.claims import Result, engine, progress
from ebmt.slabs import Slab

SEARCH = "search"
_BUILD_CACHE = "EBMT_BUILD_CACHE"  # the book's build names a folder for one state of the engine
_DELAY = 1.0  # seconds before a progress bar appears


class Job(NamedTuple):
    """One claim under one slab. `task` is a back end, or SEARCH."""

    result: Result | str  # the paper's results travel between processes by id
    claim: int
    slab: Slab
    task: str
    carry: bool = False  # the claim is not declared for the slab, so witnesses are searched for

    @property
    def travels(self) -> bool:
        """Whether another process could repeat it: a result of one's own is known only here."""
        return isinstance(self.result, str)


def _compute(job: Job) -> Any:
    result = lemmas.find(job.result) if isinstance(job.result, str) else job.result
    claim = result.claims[job.claim]
    if job.task == SEARCH:
        return engine.best_witnesses(claim, job.slab, job.carry)
    return (engine.verdict_under if job.carry else engine.verdict)(claim, job.slab, job.task)


def _run(job: Job) -> Any:
    # The book's overview pages do not repeat the work of the others.
    folder = os.environ.get(_BUILD_CACHE)
    if not folder or not isinstance(job.result, str):
        return _compute(job)
    declared = sources.digest(lemmas.modules(lemmas.find(job.result)))
    path = Path(folder, hashlib.sha256(f"{job!r} {declared}".encode()).hexdigest())
    if not path.exists():
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(_compute(job)))
        draft.replace(path)
    return pickle.loads(path.read_bytes())


def jobs(result: Result, task: str, slab: Slab | None = None) -> list[Job]:
    """List a result's jobs: under each claim's own slabs, or under this one if it is about it."""
    handle = result.id if result.page and lemmas.results().get(result.id) is result else result
    claims = list(enumerate(result.claims))
    if slab is None:
        return [Job(handle, i, own, task) for i, claim in claims for own in claim.slabs]
    return [
        Job(handle, i, slab, task, carry=not engine.is_declared_for(claim, slab))
        for i, claim in claims
        if claim.is_about(slab)
    ]


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and end when it does, however it ends."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow_parent, daemon=True).start()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """Workers inherit this, so a Ctrl-C while they import gives no tracebacks."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _in_processes(flat: Sequence[Job], workers: int) -> Iterator[Any]:
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, _start_worker) as pool:
        try:
            with _ctrl_c_held():
                futures = [pool.submit(_run, job) for job in flat]
            for future in futures:
                yield future.result()
        except BaseException:
            # The pool would wait for the claims in hand, and one can take minutes.
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _bar(total: int) -> Any:
    """Show progress in a terminal or a notebook, unless tqdm's own TQDM_DISABLE is set."""
    is_watched = sys.stderr is not None and ("ipykernel" in sys.modules or sys.stderr.isatty())
    hidden: dict[str, Any] = {} if is_watched else {"disable": True}
    return tqdm(total=total, unit="claim", leave=False, delay=_DELAY, miniters=0, **hidden)


def run(groups: Sequence[Sequence[Job]], workers: int = 1) -> list[list[Any]]:
    """Run the jobs, and return their outcomes in the same groups."""
    flat = [job for group in groups for job in group]
    workers = min(int(whole("workers", workers, "[1, inf)")), len(flat))
    apart = workers > 1 and all(job.travels for job in flat)
    outcomes = []
    with _bar(len(flat)) as bar:

        def show(text: str, done: int = 0) -> None:
            bar.set_postfix_str(text, refresh=False)
            bar.update(done)

        coming: Any = _in_processes(flat, workers) if apart else (_run(job) for job in flat)
        with progress.told_to(show), closing(coming):
            for outcome in coming:
                outcomes.append(outcome)
                show("", 1)
    each = iter(outcomes)
    return [[next(each) for _ in group] for group in groups]
