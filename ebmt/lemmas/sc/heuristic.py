"""Section S-8.2: why SC overshoots its level, by simulation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from ebmt.claims import (
    LARGEST,
    Among,
    Estimate,
    Le,
    Level,
    Lower,
    Model,
    R,
    Result,
    Size,
    Tends,
    Upper,
)
from ebmt.fast.functions import u_star, w_star
from ebmt.lemmas.fdr.theorems import Case, Cases, boundary, cells, study
from ebmt.lemmas.sc.slow_limit import sides_in_n
from ebmt.slabs import CAUCHY, Slab

if TYPE_CHECKING:
    import pandas as pd

H1 = Result(
    "H1",
    "SC's excess of FDR is of the order of 1 − f_n",
    label="Heuristic 1",
    uses=("T3", "S-39"),
    page="sc/h1",
)

_RUNS = 3000
FEW = ((1e7, 5), (1e100, 5))
MANY = ((1e3, 50), (1e7, 100), (1e30, 200), (1e100, 300))
_STRONG = f"{_RUNS} replications, μ = √(2 log n) + 10, t in {{0.1, 0.2}}"
_MANY_TEXT = f"{_STRONG}, (n, s) from (1e3, 50) to (1e100, 300)"


@cache
def _sc_study(sizes: tuple[tuple[float, int], ...], seed: int) -> pd.DataFrame:
    return study([(n, s, boundary(n, 1) + 10) for n, s in sizes], [0.1, 0.2], "SC", _RUNS, seed)


def excesses(
    sizes: tuple[tuple[float, int], ...], slab: Slab, seed: int
) -> Iterator[tuple[Case, Estimate, float]]:
    """Yield each case with the two sides of the heuristic, FDR/t − 1 and 1 − f_n(u*)."""
    for case, row in cells(_sc_study(sizes, seed), slab, "SC"):
        u = u_star(row.level, w_star(row.n, row.s, slab), slab)
        yield case, row.FDR * (1 / row.level) - 1, float(1 - row.level / u)


@H1.cases(
    "as printed: c·(1 − f_n(u*)) ≤ FDR/t − 1 for any s, even with c = 1e-6",
    f"{_STRONG}, s = 5, n in {{1e7, 1e100}}",
    counter_example={"n": 1e100, "t": 0.2},
)
def few_signals(slab: Slab, seed: int) -> Cases:
    for case, excess, shortfall in excesses(FEW, slab, seed):
        yield case, Le(1e-6 * shortfall, excess)


@H1.cases(
    "repaired: c·(1 − f_n(u*)) ≤ FDR/t − 1, if s ≥ log n",
    _MANY_TEXT,
    c=Lower("c", cauchy="0.35", laplace="1"),
)
def excess_lower(slab: Slab, seed: int, c: float) -> Cases:
    for case, excess, shortfall in excesses(MANY, slab, seed):
        yield case, Le(c * shortfall, excess)


@H1.cases(
    "repaired: FDR/t − 1 ≤ C·(1 − f_n(u*)), if s ≥ log n",
    _MANY_TEXT,
    C=Upper("C", cauchy="2.5", laplace="2.7"),
)
def excess_upper(slab: Slab, seed: int, C: float) -> Cases:
    for case, excess, shortfall in excesses(MANY, slab, seed):
        yield case, Le(excess, C * shortfall)


@H1.claim(
    "1 − f_n(u*) ~ (1 − t)/(2t)·log log(n/s)/log(n/s), at the rate 1/log log(n/s)",
    slabs=(CAUCHY,),
    t=Level("0.05", "0.5"),
    n_per_s=Size("100", LARGEST),
    C=Upper("C", cauchy="2.8"),
    points=50,
    certify={"t": Among("0.2"), "n_per_s": Among("1e3", "1e6", "1e12")},
)
def shortfall_at_u_star(m: Model[R], t: R, n_per_s: R, C: R) -> Tends:
    shortfall, order = sides_in_n(m, m.u_star(t, m.w_star(n_per_s, m.num(1))), n_per_s)
    ratio = shortfall / order * 2 * t / (1 - t)
    return Tends(ratio, limit=1, rate=1 / m.log(m.log(n_per_s)), constant=C)
