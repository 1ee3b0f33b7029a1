"""Theorems 3 and 4, by quadrature. Their constants hold for the a and t that are listed."""

import itertools
import math
from collections.abc import Iterator

from ebmt.claims import (
    LARGEST,
    Cases,
    Formula,
    FromN,
    Le,
    Level,
    Model,
    R,
    Result,
    Size,
    Tends,
    Upper,
)
from ebmt.fast.model import FastModel
from ebmt.fast.table import table
from ebmt.fitting.rules import omega
from ebmt.lemmas.fdr.theorems import Case, Computed, boundary, computed, slow_rate
from ebmt.model import absolute
from ebmt.slabs import Slab

SIZES, STRENGTHS, LEVELS = (1e3, 1e7, 1e30, 1e100), (1.1, 1.25, 2), (0.05, 0.2, 0.5)
_IN_WORDS = "n from 1e3 to 1e100, s in {5, 100, √n}, a in {1.1, 1.25, 2}, t in {0.05, 0.2, 0.5}"


def strong(slab: Slab, method: str, n: float, s: float, a: float, t: float) -> Computed:
    """Return the rates for s signals of size a·√(2 log(n/s))."""
    return computed(n, ((s, a * boundary(n, s)),), t, method, slab)


def designs() -> Iterator[Case]:
    """Yield the settings that are judged."""
    for n, a, t in itertools.product(SIZES, STRENGTHS, LEVELS):
        for s in (5.0, 100.0, float(round(math.sqrt(n)))):
            yield {"n": n, "s": s, "a": a, "t": t}


def level_rate(n: float, s: float, slab: Slab) -> float:
    """Return the rate at which the FDR of EBayesq nears the level."""
    return slow_rate(n / s, slab) + 1 / s


def proof_ratio(m: Model[R], n_per_s: R, t: R) -> R:
    """Return EV/(EV + s), with V the false discoveries of EBayesq at w*."""
    w = m.w_star(n_per_s, m.num(1))
    false_per_signal = (n_per_s - 1) * 2 * m.Phi_bar(m.chi(m.r(w, t)))
    return false_per_signal / (false_per_signal + 1)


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


def _near_level(slab: Slab, method: str, case: Case, C: float) -> Tends:
    rate = level_rate(case["n"], case["s"], slab)
    return Tends(strong(slab, method, **case).fdr, limit=case["t"], rate=rate, constant=C)


@T3.cases(
    "EBayesq: FDR → t at the rate log log(n/s)/log(n/s)^(κ/2) + 1/s",
    _IN_WORDS,
    evidence="computed",
    C=Upper("C", cauchy="0.55", laplace="0.36"),
)
def q_value_limit(slab: Slab, C: float) -> Cases:
    for case in designs():
        yield case, _near_level(slab, "EBayesq", case, C)


@T3.cases(
    "EBayesq.0: FDR → t at the same rate, if s/n ≥ 2ω_n",
    f"{_IN_WORDS}; only s/n ≥ 2ω_n is judged",
    evidence="computed",
    C=Upper("C", cauchy="0.55", laplace="0.36"),
)
def truncated_limit(slab: Slab, C: float) -> Cases:
    for case in designs():
        if case["s"] / case["n"] >= 2 * omega(table(slab), case["n"]):
            yield case, _near_level(slab, "EBayesq.0", case, C)


# Under the Laplace slab the rate alone leaves a wide band, even at the largest n.
@T3.cases(
    "EBayesq: |FDR − t| ≤ δ at n = 1e100, from s = 100",
    f"{_IN_WORDS}; only n = 1e100 and s ≥ 100 are judged",
    evidence="computed",
    delta=Upper("δ", cauchy="0.007", laplace="0.03"),
)
def at_the_largest_n(slab: Slab, delta: float) -> Cases:
    for case in designs():
        if case["n"] == SIZES[-1] and case["s"] >= 100:
            yield case, Le(abs(strong(slab, "EBayesq", **case).fdr - case["t"]), delta)


@T3.cases(
    "EBayesq: s·(ρ − FDR) → ρ(1 − ρ)² at the rate 1/s + 1/(log n)^(κ/2), for ρ = EV/(EV + s) at w*",
    "n = 1e100, s in {5, 20, 100}, a = 2, t in {0.05, 0.2, 0.5}",
    evidence="computed",
    C=Upper("C", cauchy="0.25", laplace="0.25"),
)
def poisson_term(slab: Slab, C: float) -> Cases:
    m, n = FastModel(slab), SIZES[-1]
    for s, t in itertools.product((5.0, 20.0, 100.0), LEVELS):
        rho = float(proof_ratio(m, m.num(n / s), m.num(t)))
        gap = (rho - strong(slab, "EBayesq", n, s, 2, t).fdr) * s
        rate = 1 / s + math.log(n) ** (-slab.kappa / 2)
        yield {"s": s, "t": t}, Tends(gap, limit=rho * (1 - rho) ** 2, rate=rate, constant=C)


@T3.claim(
    "ρ → t at the rate t(1 − t)(1 + |log(t/(1 − t))|)·log log(n/s)/log(n/s)^(κ/2)",
    N=FromN("N", cauchy="100", laplace="100"),
    t=Level(),
    n_per_s=Size(Formula("N/(1 − t)", lambda N, t: N / (1 - t)), LARGEST),
    C=Upper("C", cauchy="0.9", laplace="0.5"),
    points=400,
)
def expected_ratio(m: Model[R], t: R, n_per_s: R, C: R) -> Tends:
    depth = m.log(n_per_s)
    rate = m.log(depth) / m.sqrt(depth) ** m.slab.kappa
    rate *= t * (1 - t) * (1 + absolute(m.log(t / (1 - t))))
    return Tends(proof_ratio(m, n_per_s, t), limit=t, rate=rate, constant=C)


T4 = Result(
    "T4",
    "With strong signals the FNR tends to 0",
    label="Theorem 4",
    uses=("T3", "S-2", "S-10", "S-14", "S-16"),
    page="fdr/t4",
)


def miss_rate(n: float, s: float, a: float) -> float:
    """Return (s/n)^((a − 1)²)."""
    return float((s / n) ** ((a - 1) ** 2))


def _missed_signals(method: str, C: Upper) -> None:
    @T4.cases(
        f"{method}: FNR → 0 at the rate (s/n)^((a − 1)²)", _IN_WORDS, evidence="computed", C=C
    )
    def missed_signals(slab: Slab, C: float) -> Cases:
        for case in designs():
            rate = miss_rate(case["n"], case["s"], case["a"])
            yield case, Tends(strong(slab, method, **case).fnr, limit=0, rate=rate, constant=C)


_missed_signals("EBayesL", Upper("C", cauchy="6.5", laplace="3"))
_missed_signals("EBayesq", Upper("C", cauchy="0.85", laplace="0.85"))
