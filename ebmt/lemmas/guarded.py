"""The guarantee of the default procedure. It is this project's result, not the paper's."""

from __future__ import annotations

import itertools
import warnings
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ebmt.claims import Cases, Eq, Le, Lower, Result, Upper
from ebmt.fast.functions import q_value
from ebmt.fitting.diagnostics import EbmtWarning
from ebmt.fitting.estimate import fit
from ebmt.fitting.result import Fit
from ebmt.lemmas.fdr.theorems import Case, cells, study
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


class _Design(NamedTuple):
    n: float
    s: tuple[int, ...]
    replications: int


_DESIGNS = (
    _Design(1, (0,), 40_000),
    _Design(5, (0, 1, 2, 4), 20_000),
    _Design(500, (0, 5, 50, 150, 200, 250, 400), 5000),
    _Design(1e6, (100,), 3000),
)
_TEXT = (
    "n = 1, 5 and 500 with 0 to 80% signals, n = 1e6 with 0 or 100; μ in {0, 1, 4, 6}, "
    "t in {0.05, 0.2}; 3000 to 40,000 replications"
)


@cache
def guarded_study(seed: int) -> pd.DataFrame:
    """The simulation behind the guarantee. Column nulls is n₀, and bound is t·(1 − λ^n₀)."""
    import pandas as pd

    parts = [
        study([(n, s, [0, 1, 4, 6])], [0.05, 0.2], ["guarded", "EBayesq"], runs, seed)
        for n, s, runs in _DESIGNS
    ]
    found = pd.concat(parts, ignore_index=True)
    nulls = found.n - found.s * (found.mu != 0)
    return found.assign(nulls=nulls, bound=found.level * (1 - found.level**nulls))


@G1.cases(
    "FDR ≤ C·t: the level, with room for Monte Carlo error",
    _TEXT,
    C=Upper("C", cauchy="1.2", laplace="1.2"),
)
def near_level(slab: Slab, seed: int, C: float) -> Cases:
    for case, row in cells(guarded_study(seed), slab, "guarded"):
        yield case, Le(row.FDR, C * row.level)


@G1.cases("the FDR's lower confidence limit is at most t·(1 − λ^n₀)", _TEXT)
def not_refuted(slab: Slab, seed: int) -> Cases:
    for case, row in cells(guarded_study(seed), slab, "guarded"):
        yield case, Le(row.FDR.low, row.bound)


_SHARP = f"{_TEXT}; only n = 1, and 30 to 40% signals at μ = 6, are judged"


def _sharp(slab: Slab, seed: int) -> Iterator[tuple[Case, Any]]:
    """Yield the cells in which ŵ is large and the cap at λ idle, so the proof loses nothing."""
    for case, row in cells(guarded_study(seed), slab, "guarded"):
        if row.n == 1 or (row.mu == 6 and row.n == 500 and 150 <= row.s <= 200):
            yield case, row


@G1.cases(
    "FDR ≥ c·t·(1 − λ^n₀) where the bound is sharp",
    _SHARP,
    c=Lower("c", cauchy="0.85", laplace="0.85"),
)
def attained(slab: Slab, seed: int, c: float) -> Cases:
    for case, row in _sharp(slab, seed):
        yield case, Le(c * row.bound, row.FDR)


@G1.cases("FDR ≤ t outright, with one null", f"{_TEXT}; only n₀ = 1 at t = 0.2 is judged")
def one_null(slab: Slab, seed: int) -> Cases:
    for case, row in cells(guarded_study(seed), slab, "guarded"):
        if row.nulls == 1 and row.level == 0.2:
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
    "step 3: k is the largest count up to k_q whose p-value is at most min(t·k/n̂₀, λ)",
    f"{_PAIRS}; t = {_LEVEL}",
    evidence="sampled",
)
def as_defined(slab: Slab, seed: int) -> Cases:
    from scipy.special import ndtr

    for case, fitted, _ in _raised(slab, seed):
        p, k = np.sort(2 * ndtr(-np.abs(fitted.z))), np.arange(1, fitted.n + 1)
        nulls = (1 + np.sum(p > _LEVEL)) / (1 - _LEVEL)
        k_q = np.sum(q_value(fitted.z, fitted.w, slab) <= _LEVEL)
        passing = (k <= k_q) & (p <= np.minimum(_LEVEL * k / nulls, _LEVEL))
        yield case, Eq(np.sum(fitted.reject(_LEVEL)), k[passing].max(initial=0))
