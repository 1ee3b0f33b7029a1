"""Section S-1: ŵ stays below w₀, or between w₂ and w₁.

The probabilities come from `ebmt.rates.weight`. In each case the signals' size is chosen so that
the lemma's condition is met with nothing to spare.
"""

import itertools
import math
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ebmt.claims import Cases, Estimate, Le, Lower, Result
from ebmt.fast.functions import w0
from ebmt.fast.table import table
from ebmt.rates.groups import grouped
from ebmt.rates.problem import Problem
from ebmt.rates.weight import sides
from ebmt.slabs import Slab

# At each n, signals that pass ζ now and then, and very many that are fainter.
COUNTS = {1e4: (100, 464), 1e20: (1e4, 1e13), 1e100: (1e4, 1e66)}
_IN_WORDS = "n in {1e4, 1e20, 1e100}, from 100 to 1e66 equal signals"
_FAINTEST = 1e-3  # only a very steep slab is moved by fainter signals
_SURE = 10.0  # a signal this far above √(2 log n) pushes as hard as any can


class Event(NamedTuple):
    """That ŵ leaves its bracket: the case, its chance, and the bound's exponents over C."""

    case: dict[str, float]
    chance: Estimate
    exponents: tuple[float, ...]

    def bound(self, C: float) -> float:
        return sum(math.exp(-C * exponent) for exponent in self.exponents)


def _equal_signals(slab: Slab, n: float, s: float, mu: float) -> Problem:
    return Problem(table(slab), grouped(n, [(s, mu)]))


def _ratio(problem: Problem, log_w: float) -> float:
    """Return the signals' push over the nulls' pull."""
    score = problem.score(log_w)
    nulls, signals = score.counts * score.centres
    return float(-signals / nulls)


def _size_for(slab: Slab, n: float, s: float, w: float, ratio: float) -> float | None:
    """Return the mean at which s signals have this ratio at w, if any does."""
    from scipy.optimize import brentq

    def excess(mu: float) -> float:
        return math.asinh(_ratio(_equal_signals(slab, n, s, mu), math.log(w)) - ratio)

    strong = math.sqrt(2 * math.log(n)) + _SURE
    if not excess(_FAINTEST) < 0 < excess(strong):
        return None
    return float(brentq(excess, _FAINTEST, strong, xtol=1e-10))


def _above(problem: Problem, w: float) -> Estimate:
    found = sides(problem, w)
    return Estimate.within(found.above, found.error)


def _w0_by_count(slab: Slab, n: float, counts: list[float]) -> Iterator[tuple[float, float]]:
    """Yield each M with the weight at which n·w·m̃(w) = M, if there is one below 1."""
    most = _equal_signals(slab, n, 0, 0).score(0.0).pull
    counts = [M for M in counts if most > M]
    return zip(counts, np.atleast_1d(w0(n, counts, slab=slab)).tolist(), strict=True)


S3 = Result(
    "S-3",
    "With little signal, ŵ stays below w₀",
    uses=("S-1", "S-14", "S-20", "S-21", "S-23", "S-26", "S-28", "S-42"),
    page="concentration/s03",
)


@cache
def above_w0(slab: Slab) -> list[Event]:
    """Return the events of S-3, with signals at the edge of (68), and with none."""
    events = []
    for n, counts in COUNTS.items():
        for M, w in _w0_by_count(slab, n, np.geomspace(1, math.log(n), 5).tolist()):
            for s, nu in [(0, 1.0), *itertools.product(counts, (0.2, 0.5, 0.9))]:
                if (mu := _size_for(slab, n, s, w, 1 - nu) if s else 0.0) is not None:
                    chance = _above(_equal_signals(slab, n, s, mu), w)
                    case = {"n": n, "s": s, "mu": mu, "M": M, "nu": nu}
                    events.append(Event(case, chance, (nu**2 * M,)))
    return events


# The witness is the Poisson limit of many signals a little below ζ, which no constant can beat.
@S3.cases(
    "(S-1): P(ŵ > w₀) ≤ exp(−C₀ν²M)",
    f"{_IN_WORDS} or none, M from 1 to log n, ν from 0.2 to 1",
    evidence="computed",
    C0=Lower("C₀", cauchy="0.5", laplace="0.5"),
)
def w_hat_below_w0(slab: Slab, C0: float) -> Cases:
    for event in above_w0(slab):
        yield event.case, Le(event.chance, event.bound(C0))


S4 = Result(
    "S-4",
    "With more signal, ŵ lies between w₂ and w₁",
    uses=("S-2", "S-3", "S-5", "S-20", "S-26", "S-28", "S-42"),
    page="concentration/s04",
)


def _outside(problem: Problem, w2: float, nu: float) -> tuple[Estimate, float] | None:
    """Return P(ŵ ∉ [w₂, w₁]) and n·w₁·m̃(w₁), if w₁ exists."""
    from scipy.optimize import brentq

    if _ratio(problem, 0.0) >= 1 - nu:
        return None
    log_w1 = brentq(lambda log_w: _ratio(problem, log_w) - (1 - nu), math.log(w2), 0.0)
    low = sides(problem, w2)
    chance = Estimate.within(low.below, low.error) + _above(problem, math.exp(log_w1))
    return chance, problem.score(log_w1).pull


@cache
def outside_w2_w1(slab: Slab) -> list[Event]:
    """Return the events of S-4, with signals that put w₂ at a given n·w₂·m̃(w₂)."""
    events = []
    for n, counts in COUNTS.items():
        for M2, w2 in _w0_by_count(slab, n, [3, 20, 150, 1000]):
            for s, nu in itertools.product(counts, (0.2, 0.5, 0.95)):
                if (mu := _size_for(slab, n, s, w2, 1 + nu)) is None:
                    continue
                if found := _outside(_equal_signals(slab, n, s, mu), w2, nu):
                    chance, M1 = found
                    case = {"n": n, "s": s, "mu": mu, "M₂": M2, "nu": nu}
                    events.append(Event(case, chance, (nu**2 * M1, nu**2 * M2)))
    return events


# Here the Poisson limit is 1 − log 2 = 0.307, from the lower tail as ν → 1.
@S4.cases(
    "(S-2): P(ŵ ∉ [w₂, w₁]) ≤ exp(−C₁ν²n·w₁m̃(w₁)) + exp(−C₁ν²n·w₂m̃(w₂))",
    f"{_IN_WORDS}, n·w₂m̃(w₂) from 3 to 1000, ν from 0.2 to 0.95",
    evidence="computed",
    C1=Lower("C₁", cauchy="0.3", laplace="0.3"),
)
def w_hat_bracketed(slab: Slab, C1: float) -> Cases:
    for event in outside_w2_w1(slab):
        yield event.case, Le(event.chance, event.bound(C1))
