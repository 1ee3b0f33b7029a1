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
from ebmt.claims import Claim, Result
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
    if job.task == "certified":
        from ebmt.claims.prover import prove  # loads flint

        return prove(claim, job.slab)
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


def _is_the_papers(result: Result) -> bool:
    return lemmas.results().get(result.id) is result


def has_certificate(result: Result, claim: Claim) -> bool:
    """Whether a claim has a box to prove, or is one of the paper's and fails at a stated point."""
    refuted = claim.counter_example is not None and not claim.settings
    return claim.certify is not None or (refuted and _is_the_papers(result))


def jobs(result: Result, task: str) -> list[Job]:
    """List a result's jobs. A claim that is not for the prover keeps its usual evidence."""
    handle = result.id if _is_the_papers(result) else result

    def task_for(claim: Claim) -> str:
        attempted = has_certificate(result, claim) or not (claim.settings or _is_the_papers(result))
        return "fast" if task == "certified" and not attempted else task

    claims = enumerate(result.claims)
    return [Job(handle, i, slab, task_for(claim)) for i, claim in claims for slab in claim.slabs]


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
