"""Running many claims: over the cores, with progress, and once per build of the book."""

import hashlib
import multiprocessing
import os
import pickle
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from ebmt import lemmas
from ebmt.claims import Result
from ebmt.claims.judge import judge, models
from ebmt.claims.search import search
from ebmt.slabs import Slab

BACKENDS = ("fast", "reference", "certified")
SEARCH = "search"


class Job(NamedTuple):
    """One claim under one slab. `task` is a back end, or SEARCH."""

    result: Result | str  # the paper's results travel between processes by id
    claim: int
    slab: Slab
    task: str


def _compute(job: Job) -> Any:
    result = lemmas.find(job.result) if isinstance(job.result, str) else job.result
    claim = result.claims[job.claim]
    if job.task == SEARCH:
        witnesses = claim.witnesses if claim.expected == "holds" else []
        return [search(claim, job.slab, witness) for witness in witnesses]
    return judge(claim, models(job.slab), job.task)


def _run(job: Job) -> Any:
    # The book names a folder that belongs to one state of the source, so that its overview
    # pages do not repeat the work of the others.
    folder = os.environ.get("EBMT_BUILD_CACHE")
    if not folder or not isinstance(job.result, str):
        return _compute(job)
    path = Path(folder, hashlib.sha256(repr(job).encode()).hexdigest())
    if not path.exists():
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(pickle.dumps(_compute(job)))
        draft.replace(path)
    return pickle.loads(path.read_bytes())


def jobs(result: Result, task: str) -> list[Job]:
    handle = result.id if lemmas.results().get(result.id) is result else result
    return [Job(handle, i, slab, task) for i, c in enumerate(result.claims) for slab in c.slabs]


def run(groups: Sequence[Sequence[Job]], workers: int = 1) -> list[list[Any]]:
    """Run the jobs, and return their outcomes in the same groups."""
    flat = [job for group in groups for job in group]
    # disable=None shows the bar only on a terminal.
    bar: dict[str, Any] = {"total": len(flat), "unit": "claim", "leave": False, "disable": None}
    if workers > 1 and all(isinstance(job.result, str) for job in flat):
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
        try:
            outcomes = iter(list(tqdm(pool.map(_run, flat), **bar)))
        finally:
            pool.shutdown(cancel_futures=True)
    else:
        outcomes = iter([_run(job) for job in tqdm(flat, **bar)])
    return [[next(outcomes) for _ in group] for group in groups]
