"""Measure a piece of work beside its baseline, in one run.

A benchmark module has a function `cases(quick)` that yields `Case`s. With `quick` it leaves out
the large inputs.
"""

import gc
import os
import platform
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from ebmt.fast.threads import thread_count

COLUMNS = ("Work", "Input", "Slab", "Baseline", "Its cost", "ebmt", "Ratio", "Target", "Met")


@dataclass(frozen=True)
class Case:
    """One row of the table.

    `prepare()` makes the input and returns the two calls to time, `(baseline, ours)`. It runs
    only if the case is selected. With a `unit`, the calls are not timed: each returns its own
    cost in that unit. `target` is the least speed-up; `limit` is the most that ours may cost,
    as a multiple of the baseline.
    """

    work: str
    input: str
    slab: object
    baseline: str
    prepare: Callable
    target: float | None = None
    limit: float | None = None
    unit: str | None = None

    def __str__(self):
        return f"{self.work} {self.input} {self.slab} {self.baseline}"


def seconds(call, turn=0.03):
    """Return the least wall-clock time of `call`, repeated for one turn of so many seconds."""
    best, end = float("inf"), time.perf_counter() + turn
    while True:
        start = time.perf_counter()
        call()
        stop = time.perf_counter()
        best = min(best, stop - start)
        if stop > end:
            return best


def peak_bytes(call):
    """Return the most memory that `call` holds at once, in NumPy's arrays and numba's."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def measure(case, budget):
    """Return the least cost of the baseline and of ours, which take turns so as to share noise."""
    baseline, ours = case.prepare()
    ours()  # compiles
    gc.collect()
    cost = (lambda call: call()) if case.unit else seconds
    rounds, start = [], time.perf_counter()
    while True:
        rounds.append((cost(baseline), cost(ours)))
        spent = time.perf_counter() - start
        if spent > budget * (1 if len(rounds) >= 3 else 5):
            return tuple(map(min, zip(*rounds, strict=True)))


def _figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _cost(value, unit):
    if unit is None:
        scale, unit = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-3 else (1e6, "µs")
        value *= scale
    return f"{_figure(value)} {unit}"


def row(case, theirs, ours):
    """Return the cells of a measured case."""
    if case.limit is not None:
        ratio, target = f"{_figure(ours / theirs)}× the cost", f"≤ {case.limit:g}×"
        met = ours <= case.limit * theirs
    else:
        ratio = f"{_figure(theirs / ours)}× faster"
        target = f"≥ {case.target:g}×" if case.target else ""
        met = case.target and theirs >= case.target * ours
    costs = _cost(theirs, case.unit), _cost(ours, case.unit)
    verdict = "" if not target else "yes" if met else "NO"
    return case.work, case.input, str(case.slab), case.baseline, *costs, ratio, target, verdict


def markdown(cells):
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def hardware():
    """Describe the machine and the libraries."""
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    cpu = names[0] if names else platform.processor() or platform.machine()
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "numba"))
    target = os.environ.get("NUMBA_CPU_NAME", "itself")
    return (
        f"{cpu}, compiled for {target}, {os.cpu_count()} cores, {thread_count()} threads; "
        f"{platform.system()}, Python {platform.python_version()}, {libraries}"
    )
