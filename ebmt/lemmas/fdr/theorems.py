"""Theorems 1 to 4, by simulation. The statements of Theorems 1 and 2 are recalled."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from ebmt.claims import LARGEST, Estimate, Formula, Le, Level, Model, R, Result, Size, Tends, Upper
from ebmt.fast.table import table
from ebmt.fitting.rules import omega
from ebmt.model import absolute
from ebmt.simulation import simulate
from ebmt.slabs import PAPER_SLABS, Slab

if TYPE_CHECKING:
    import pandas as pd

Case = dict[str, Any]
Cases = Iterator[tuple[Case, Le | Tends]]


def study(
    designs: Iterable[tuple[float, Any, Any]], level: Any, method: Any, runs: int, seed: int
) -> pd.DataFrame:
    """Simulate each (n, s, μ) under both slabs. The columns FDR and FNR hold an `Estimate`."""
    import pandas as pd

    parts = [
        simulate(*design, level, method, runs, slab=PAPER_SLABS, seed=seed, progress=False)
        for design in designs
    ]
    found = pd.concat(parts, ignore_index=True)
    for rate in ("fdr", "fnr"):
        pairs = zip(found[rate], found[f"{rate}_se"], strict=True)
        found[rate.upper()] = pd.Series([Estimate.mean(value, se, runs) for value, se in pairs])
    return found


def cells(found: pd.DataFrame, slab: Slab, *methods: str) -> Iterator[tuple[Case, Any]]:
    """Yield the description and the row of each cell of a study, for one slab."""
    row: Any
    for row in found[(found.slab == str(slab)) & found.method.isin(methods)].itertuples():
        case = {"n": row.n, "s": row.s, "mu": row.mu, "t": row.level}
        yield (case | {"method": row.method} if len(methods) > 1 else case), row


def boundary(n: float, s: float) -> float:
    """Return √(2 log(n/s)), the size from which signals can be told from the nulls."""
    return math.sqrt(2 * math.log(n / s))


def slow_rate(n: float, slab: Slab) -> float:
    """Return log log n/(log n)^(κ/2)."""
    return math.log(math.log(n)) / math.sqrt(math.log(n)) ** slab.kappa


def _any_size(n: float, s: float) -> list[float]:
    # The hard signals lie just below the boundary, in a window that does not widen with n.
    b = boundary(n, s)
    return [0, b / 2, b - 2, b - 1, b, b + 4]


RUNS = 1000
ANY_SIZE = [(n, s, _any_size(n, s)) for n in (1e3, 1e7, 1e30, 1e100) for s in (1, 10, 100)]
ANY_SIZE_TEXT = (
    f"{RUNS} replications, n from 1e3 to 1e100, s in {{1, 10, 100}}, "
    "six μ from 0 to √(2 log(n/s)) + 4"
)
_STRONG = [
    (n, s, [a * boundary(n, s) for a in (1.1, 1.25, 1.5, 3)])
    for n, s in [(1e3, 50), (1e7, 200), (1e15, 400), (1e30, 600), (1e100, 1000)]
]
_STRONG_TEXT = (
    f"{RUNS} replications, (n, s) from (1e3, 50) to (1e100, 1000), a from 1.1 to 3, "
    "t from 0.05 to 0.5"
)
_METHODS = ["EBayesL", "EBayesq", "EBayesq.0"]


@cache
def sparse_study(seed: int) -> pd.DataFrame:
    """The simulation behind Theorems 1 and 2."""
    return study(ANY_SIZE, [0.01, 0.05, 0.2, 0.75], _METHODS, RUNS, seed)


@cache
def strong_study(seed: int) -> pd.DataFrame:
    """The simulation behind Theorems 3 and 4. Column a is μ over the boundary."""
    found = study(_STRONG, [0.05, 0.2, 0.5], _METHODS, RUNS, seed)
    return found.assign(a=(found.mu / list(map(boundary, found.n, found.s))).round(9))


_WEIGHT = ("S-1", "S-2", "S-3", "S-4", "S-5")
_COUNTS = ("P3", "S-7", "S-14", "S-16", "S-18", "S-23", "S-25", "S-30", "S-44")

T1 = Result(
    "T1",
    "The FDR of EBayesL tends to 0",
    label="Theorem 1",
    uses=(*_WEIGHT, *_COUNTS, "S-17"),
    page="fdr/t1_t2",
)


@T1.cases(
    "EBayesL: FDR ≤ C·log log n/(log n)^(κ/2)",
    f"{ANY_SIZE_TEXT}, t from 0.01 to 0.75",
    C=Upper("C", cauchy="2.7", laplace="0.95"),
)
def l_value_fdr(slab: Slab, seed: int, C: float) -> Cases:
    for case, row in cells(sparse_study(seed), slab, "EBayesL"):
        yield case, Tends(row.FDR, limit=0, rate=slow_rate(row.n, slab), constant=C)


# One dense setting at n = 1000 sets the constant above.
@T1.cases(
    "EBayesL: the same from n = 1e7",
    f"{ANY_SIZE_TEXT}, t from 0.01 to 0.75; only n ≥ 1e7 is judged",
    C=Upper("C", cauchy="1.05", laplace="0.45"),
)
def l_value_fdr_for_large_n(slab: Slab, seed: int, C: float) -> Cases:
    return (pair for pair in l_value_fdr.function(slab, seed, C) if pair[0]["n"] >= 1e7)


T2 = Result(
    "T2",
    "The FDR of EBayesq is of the order of the level",
    label="Theorem 2",
    uses=(*_WEIGHT, *_COUNTS, "S-15"),
    page="fdr/t1_t2",
)


def _q_value_bound(highest: float, C: Upper) -> None:
    @T2.cases(
        f"EBayesq: FDR ≤ C·t·log(1/t), for t ≤ {highest}",
        f"{ANY_SIZE_TEXT}, t from 0.01 to {highest}",
        C=C,
    )
    def q_value_fdr(slab: Slab, seed: int, C: float) -> Cases:
        for case, row in cells(sparse_study(seed), slab, "EBayesq"):
            if row.level <= highest:
                yield case, Le(row.FDR, -C * row.level * math.log(row.level))


# The constant that t = 3/4 needs takes the bound above 1 at t = 0.2, so small t has its own.
_q_value_bound(0.75, Upper("C", cauchy="4.5", laplace="4.5"))
_q_value_bound(0.2, Upper("C", cauchy="1.2", laplace="1.2"))


def _truncated_bound(lowest: float, C: Upper) -> None:
    @T2.cases(
        f"EBayesq.0: FDR ≤ C·t in the limit, for t ≥ {lowest}",
        f"{ANY_SIZE_TEXT}, t from {lowest} to 0.75; only n ≥ 1e7 is judged",
        C=C,
    )
    def truncated_fdr(slab: Slab, seed: int, C: float) -> Cases:
        for case, row in cells(sparse_study(seed), slab, "EBayesq.0"):
            if row.n >= 1e7 and row.level >= lowest:
                yield case, Le(row.FDR, C * row.level)


# At t = 0.01 the Monte Carlo error sets the constant, so the higher levels have their own.
_truncated_bound(0.01, Upper("C", cauchy="3", laplace="4"))
_truncated_bound(0.05, Upper("C", cauchy="1.45", laplace="1.5"))


T3 = Result(
    "T3",
    "With strong signals the FDR of EBayesq tends to the level",
    label="Theorem 3",
    uses=(
        "P3",
        "S-1",
        "S-2",
        "S-4",
        "S-5",
        "S-7",
        "S-14",
        "S-15",
        "S-16",
        "S-21",
        "S-23",
        "S-29",
        "S-42",
    ),
    page="fdr/t3",
)


def _near_level(row: Any, slab: Slab, C: float) -> Tends:
    return Tends(row.FDR, limit=row.level, rate=slow_rate(row.n / row.s, slab), constant=C)


@T3.cases(
    "EBayesq: FDR → t at the rate log log(n/s)/log(n/s)^(κ/2)",
    _STRONG_TEXT,
    C=Upper("C", cauchy="0.65", laplace="0.28"),
)
def q_value_limit(slab: Slab, seed: int, C: float) -> Cases:
    for case, row in cells(strong_study(seed), slab, "EBayesq"):
        yield case, _near_level(row, slab, C)


@T3.cases(
    "EBayesq.0: FDR → t at the same rate, if s/n ≥ 2ω_n",
    f"{_STRONG_TEXT}; only s/n ≥ 2ω_n is judged",
    C=Upper("C", cauchy="0.65", laplace="0.28"),
)
def truncated_limit(slab: Slab, seed: int, C: float) -> Cases:
    for case, row in cells(strong_study(seed), slab, "EBayesq.0"):
        if row.s / row.n >= 2 * omega(table(slab), float(row.n)):
            yield case, _near_level(row, slab, C)


# Under the Laplace slab the rate alone leaves a wide band, even at the largest n.
@T3.cases(
    "EBayesq: |FDR − t| ≤ δ at n = 1e100",
    f"{_STRONG_TEXT}; only n = 1e100 is judged",
    delta=Upper("δ", cauchy="0.015", laplace="0.037"),
)
def at_the_largest_n(slab: Slab, seed: int, delta: float) -> Cases:
    for case, row in cells(strong_study(seed), slab, "EBayesq"):
        if row.n == 1e100:
            yield case, Le(abs(row.FDR - row.level), delta)


@T3.claim(
    "the proof's ratio EV/(EV + s) at w* → t at that rate times t(1 − t)(1 + |log(t/(1 − t))|)",
    t=Level(),
    n_per_s=Size(Formula("100/(1 − t)", lambda t: 100 / (1 - t)), LARGEST),
    C=Upper("C", cauchy="0.9", laplace="0.5"),
    points=400,
)
def expected_ratio(m: Model[R], t: R, n_per_s: R, C: R) -> Tends:
    w, depth = m.w_star(n_per_s, m.num(1)), m.log(n_per_s)
    false_per_signal = (n_per_s - 1) * 2 * m.Phi_bar(m.chi(m.r(w, t)))
    rate = m.log(depth) / m.sqrt(depth) ** m.slab.kappa
    rate *= t * (1 - t) * (1 + absolute(m.log(t / (1 - t))))
    return Tends(false_per_signal / (false_per_signal + 1), limit=t, rate=rate, constant=C)


T4 = Result(
    "T4",
    "With strong signals the FNR tends to 0",
    label="Theorem 4",
    uses=("T3", "S-2", "S-10", "S-14", "S-16"),
    page="fdr/t4",
)

_VISIBLE = 0.02  # a smaller FNR is lost in the confidence limits


@T4.cases(
    f"EBayesL and EBayesq: FNR → 0 at the rate (s/n)^((a − 1)²), followed down to {_VISIBLE}",
    _STRONG_TEXT,
    C=Upper("C", cauchy="1.5", laplace="1.35"),
)
def missed_signals(slab: Slab, seed: int, C: float) -> Cases:
    for case, row in cells(strong_study(seed), slab, "EBayesL", "EBayesq"):
        rate = (row.s / row.n) ** ((row.a - 1) ** 2)
        yield case, Tends(row.FNR, limit=0, rate=max(rate, _VISIBLE), constant=C)
