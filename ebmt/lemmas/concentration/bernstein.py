"""Section S-1: ŵ stays below w₀, or between w₂ and w₁.

Both lemmas read the same simulations, and judge the cases where the bound is well below 1 and yet
above what the replications can resolve.
"""

import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ebmt.claims import Estimate, Le, Lower, Result
from ebmt.fast.model import FastModel
from ebmt.lemmas.concentration.weights import balance
from ebmt.simulation import replicate
from ebmt.slabs import PAPER_SLABS, Slab

REPLICATIONS = 2000

# (n, s) and the signal sizes: at each n one is too faint to move ŵ much, and one is not.
SETTINGS = {(1e4, 100): (0.0, 2.0, 3.5), (1e20, 200): (7.7, 8.5), (1e100, 200): (19.7, 20.5)}
_IN_WORDS = f"n in {{1e4, 1e20, 1e100}}, 0 to 200 equal signals, {REPLICATIONS} replications"


class Event(NamedTuple):
    """That ŵ left its bracket: the case, how often it did, and the bound's exponents over C."""

    case: dict[str, float]
    times: int
    exponents: tuple[float, ...]

    @property
    def share(self) -> float:
        return self.times / REPLICATIONS

    def bound(self, C: float) -> float:
        return sum(math.exp(-C * exponent) for exponent in self.exponents)


@cache
def _probability(times: int) -> Estimate:
    return Estimate.proportion(times, REPLICATIONS)


@cache
def _simulated_weights(seed: int) -> dict[tuple[str, float, int, float], np.ndarray]:
    """Return the replications of ŵ by (slab, n, s, μ)."""
    found = {}
    for (n, s), sizes in SETTINGS.items():
        # Only ŵ is read, so the cheapest method will do.
        runs = replicate(
            n, s, sizes, method="EBayesL", replications=REPLICATIONS, slab=PAPER_SLABS, seed=seed
        )
        for (slab, mu), group in runs.groupby(["slab", "mu"]):
            found[slab, n, s, mu] = group.w.to_numpy()
    return found


def _samples(slab: Slab, seed: int) -> Iterator[tuple[float, int, float, np.ndarray]]:
    for (n, s), sizes in SETTINGS.items():
        for mu in sizes:
            yield n, s, mu, _simulated_weights(seed)[str(slab), n, s, mu]


S3 = Result(
    "S-3",
    "With little signal, ŵ stays below w₀",
    uses=("S-1", "S-14", "S-20", "S-21", "S-23", "S-26", "S-28", "S-42"),
    page="concentration/s03",
)


@cache
def above_w0(slab: Slab, seed: int) -> list[Event]:
    """Return the events of S-3, each M with the largest ν that (68) allows."""
    m, events = FastModel(slab), []
    for n, s, mu, w_hat in _samples(slab, seed):
        Ms = np.geomspace(1, math.log(n), 32)
        w0 = m.w0(n, Ms)
        nus = np.clip(1 - balance(m, m.num(n), [(m.num(s), m.num(mu))], w0), 0, 1)
        for M, nu, w in zip(Ms, nus, np.asarray(w0), strict=True):
            if nu > 0:
                case = {"n": n, "s": s, "mu": mu, "M": M, "nu": nu}
                events.append(Event(case, (w_hat > w).sum(), (nu**2 * M,)))
    return events


# The witness is the Poisson limit of many faint signals, which no constant for all n can beat.
@S3.cases(
    "(S-1): P(ŵ > w₀) ≤ exp(−C₀ν²M)",
    f"{_IN_WORDS}, ν²M in [2, 8]",
    C0=Lower("C₀", cauchy="0.5", laplace="0.5"),
)
def w_hat_below_w0(slab: Slab, seed: int, C0: float) -> Iterator[tuple[dict[str, float], Le]]:
    for event in above_w0(slab, seed):
        if 2 <= event.exponents[0] <= 8:
            yield event.case, Le(_probability(event.times), event.bound(C0))


S4 = Result(
    "S-4",
    "With more signal, ŵ lies between w₂ and w₁",
    uses=("S-2", "S-3", "S-5", "S-20", "S-26", "S-28", "S-42"),
    page="concentration/s04",
)


@cache
def outside_w2_w1(slab: Slab, seed: int) -> list[Event]:
    """Return the events of S-4, for the ν at which w₁ ≥ w₀ with M = 1."""
    m, events, nus = FastModel(slab), [], np.linspace(0.03, 0.99, 25)
    for n, s, mu, w_hat in _samples(slab, seed):
        if mu == 0:
            continue
        roots = np.array([m.w1(n, [(s, mu)], nus), m.w2(n, [(s, mu)], nus)])
        masses = np.asarray(n * roots * m.m_tilde(roots))
        for nu, (w1, w2), (M1, M2) in zip(nus, roots.T, masses.T, strict=True):
            if M1 >= 1 and w1 < 1:
                outside = ((w_hat < w2) | (w_hat > w1)).sum()
                case = {"n": n, "s": s, "mu": mu, "nu": nu}
                events.append(Event(case, outside, (nu**2 * M1, nu**2 * M2)))
    return events


# Here the Poisson limit is 1 − log 2 = 0.307, from the lower tail as ν → 1.
@S4.cases(
    "(S-2): P(ŵ ∉ [w₂, w₁]) ≤ exp(−C₁ν²n·w₁m̃(w₁)) + exp(−C₁ν²n·w₂m̃(w₂))",
    f"{_IN_WORDS}, ν²n·w₂m̃(w₂) in [4, 13]",
    C1=Lower("C₁", cauchy="0.3", laplace="0.3"),
)
def w_hat_bracketed(slab: Slab, seed: int, C1: float) -> Iterator[tuple[dict[str, float], Le]]:
    for event in outside_w2_w1(slab, seed):
        if 4 <= event.exponents[1] <= 13:
            yield event.case, Le(_probability(event.times), event.bound(C1))
