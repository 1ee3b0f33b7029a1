"""The guarantee of the default procedure. It is this project's result, not the paper's."""

from __future__ import annotations

import itertools
import warnings
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from ebmt.claims import Le, Result, Upper
from ebmt.fitting.diagnostics import EbmtWarning
from ebmt.fitting.estimate import fit
from ebmt.fitting.result import Fit
from ebmt.lemmas.fdr.theorems import Case, Cases, cells, study
from ebmt.slabs import Slab

if TYPE_CHECKING:
    import pandas as pd

G1 = Result(
    "G1",
    "The default procedure keeps the FDR at or below the level",
    label="Guarantee G1",
    uses=("A48", "S-7", "S-10"),
    page="manual/guarded",
)

# n, the numbers of signals, and the replications.
_DESIGNS = (
    (5, (0, 1, 2, 4), 20_000),
    (500, (0, 5, 50, 150, 250, 400), 5000),
    (1e6, (100,), 3000),
)
_TEXT = (
    "n = 5 and 500 with 0 to 80% signals, n = 1e6 with 0 or 100; μ in {0, 1, 4, 6}, "
    "t in {0.05, 0.2}; 3000 to 20,000 replications"
)


@cache
def guarded_study(seed: int) -> pd.DataFrame:
    """The simulation behind the guarantee. Column nulls counts the zero means."""
    import pandas as pd

    parts = [
        study([(n, s, [0, 1, 4, 6])], [0.05, 0.2], ["guarded", "EBayesq"], runs, seed)
        for n, s, runs in _DESIGNS
    ]
    found = pd.concat(parts, ignore_index=True)
    return found.assign(nulls=found.n - found.s * (found.mu != 0))


@G1.cases(
    "FDR ≤ C·t: the level, with room for Monte Carlo error",
    _TEXT,
    C=Upper("C", cauchy="1.2", laplace="1.2"),
)
def near_level(slab: Slab, seed: int, C: float) -> Cases:
    for case, row in cells(guarded_study(seed), slab, "guarded"):
        yield case, Le(row.FDR, C * row.level)


@G1.cases("the FDR's lower confidence limit is at most t·(1 − 2^(−n₀))", _TEXT)
def not_refuted(slab: Slab, seed: int) -> Cases:
    for case, row in cells(guarded_study(seed), slab, "guarded"):
        yield case, Le(row.FDR.low, row.level * (1 - row.level**row.nulls))


@G1.cases("FDR ≤ t outright, with at most 3 nulls", f"{_TEXT}; only n₀ ≤ 3 is judged")
def few_nulls(slab: Slab, seed: int) -> Cases:
    for case, row in cells(guarded_study(seed), slab, "guarded"):
        if row.nulls <= 3:
            yield case, Le(row.FDR, row.level)


_LEVEL = 0.2
_OPTIONS: dict[str, dict[str, Any]] = {"ŵ": {}, "w_min": {"w_min": 0.2}, "w": {"w": 0.05}}
_PAIRS = "120 random data sets with n in {2, 20, 200}, each fitted with ŵ, w_min = 0.2 and w = 0.05"


@cache
def _raised(slab: Slab, seed: int) -> list[tuple[Case, Fit, Fit]]:
    """Fit data before and after one observation is moved away from 0."""
    random, pairs = np.random.default_rng(seed), []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", EbmtWarning)  # many of these data sets are dense
        for n, draw in itertools.product((2, 20, 200), range(40)):
            x = random.normal(size=n) + 3 * (random.random(n) < random.random() ** 2)
            y = x.copy()
            y[0] += np.copysign(random.exponential(2), x[0])
            for name, option in _OPTIONS.items():
                case = {"n": n, "draw": draw, "weight": name}
                pairs.append((case, fit(x, slab=slab, **option), fit(y, slab=slab, **option)))
    return pairs


@G1.cases(
    "step 1: raising one |X| does not lower ŵ",
    _PAIRS,
    evidence="sampled",
    ties="the weight is fixed or at an end, or the value was already huge",
)
def weight_grows(slab: Slab, seed: int) -> Cases:
    for case, before, after in _raised(slab, seed):
        yield case, Le(before.w, after.w)


@G1.cases(
    "step 2: raising one |X| does not lower k",
    f"{_PAIRS}; t = {_LEVEL}",
    evidence="sampled",
    ties="k is a whole number, and often stays",
)
def count_grows(slab: Slab, seed: int) -> Cases:
    for case, before, after in _raised(slab, seed):
        yield case, Le(np.sum(before.reject(_LEVEL)), np.sum(after.reject(_LEVEL)))


@G1.cases(
    "step 3: a rejected p-value is at most min(t·k/n̂₀, 1/2)",
    f"{_PAIRS}; t = {_LEVEL}",
    evidence="sampled",
)
def self_consistent(slab: Slab, seed: int) -> Cases:
    from scipy.special import ndtr

    for case, fitted, _ in _raised(slab, seed):
        p = 2 * ndtr(-np.abs(fitted.z))
        if len(rejected := p[fitted.reject(_LEVEL)]):
            nulls = (1 + np.sum(p > _LEVEL)) / (1 - _LEVEL)
            yield case, Le(rejected.max(), min(_LEVEL * len(rejected) / nulls, _LEVEL))
