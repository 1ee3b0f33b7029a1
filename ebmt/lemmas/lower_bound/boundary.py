"""Section S-6: below √(2 log(n/s)), no pair of thresholds beats rejecting nothing.

The gain of a rule is 1 − FDP − FNP, ρ is n/s and L is log ρ. Nothing here depends on the slab.
"""

import itertools
import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from ebmt.claims import (
    ALMOST_ONE,
    LARGEST,
    Cases,
    Decreasing,
    Eq,
    Estimate,
    Formula,
    FromN,
    Increasing,
    Le,
    Level,
    Model,
    R,
    Reduction,
    Result,
    Size,
    Tends,
    Upper,
    Weight,
)
from ebmt.fast.model import FastModel
from ebmt.lemmas.tools.inequalities import bernstein, quantile_upper, tail_lower
from ebmt.simulation import replicate
from ebmt.slabs import CAUCHY

REPLICATIONS = 1000
_NORMAL = FastModel(CAUCHY)  # only for its normal tails


def weak_size(m: Model[R], rho: R, eps: R) -> R:
    """The a_{n,ε} of (S-39), which at ε = 1/t is the b_n of (S-40)."""
    return m.Phi_bar_inv((1 / eps + 1) / (rho - 1)) - m.Phi_bar_inv(eps / 4)


def _size(n: float, s: float, eps: float) -> float:
    return float(weak_size(_NORMAL, _NORMAL.num(n / s), _NORMAL.num(eps)))


def signal_tail(s: float, chance: float, count: float | np.ndarray) -> np.ndarray:
    """P(at least `count` of s signals have large noise), if each has with this chance."""
    from scipy.stats import binom

    return binom.sf(np.ceil(count) - 1, s, chance)


def null_tail(n: float, s: float, eps: float, count: float | np.ndarray) -> np.ndarray:
    """P(at most `count` nulls pass a_{n,ε} + δ on one side)."""
    from scipy.stats import binom

    return binom.cdf(np.floor(count), n - s, (1 / eps + 1) * s / (n - s))


@cache
def _hindsight_gains(n: float, s: int, mu: float, seed: int) -> np.ndarray:
    """Return, per replication, the gain of the best threshold on ``|X|``."""
    # The weight plays no part in hindsight; fixing it saves the fit.
    runs = replicate(n, s, mu, method="hindsight", replications=REPLICATIONS, w=1 / n, seed=seed)
    return (1 - runs.fdp - runs.fnp).to_numpy()


# By Hoeffding's inequality, the chance that one sign has fewer nulls than `_one_sign_gains` draws.
_TOO_FEW = math.exp(-18)


def _one_sign_gains(n: float, s: int, mu: float, seed: int) -> np.ndarray:
    """Return the best gains when only the nulls of one sign count as false discoveries.

    A pair of thresholds finds no more signals than the lower one would on both sides, and rejects
    at least the nulls beyond it on its own side. So the best pair gains at most the larger of two
    such variables, one for each sign.
    """
    nulls = (n - s) / 2 - 3 * math.sqrt(n - s)
    return _hindsight_gains(float(math.floor(nulls) + s), s, mu, seed)


def _mean_gain(gains: np.ndarray) -> Estimate:
    return Estimate.mean(gains.mean(), gains.std(ddof=1) / math.sqrt(len(gains)), len(gains))


S32 = Result(
    "S-32",
    "Weak signals defeat every pair of thresholds",
    label="Theorem S-32",
    uses=("S-42",),
    page="lower_bound/s32",
)

_EXACT = "every s and ε; tried for s from 1 to 1e4, sε from 0.001 to 3000"
_BERNSTEIN = Reduction("Bernstein's inequality, with 𝓜 = 1", bernstein)


def _levels() -> Iterator[tuple[int, float, float]]:
    """Yield s, ε and sε. A binomial tail is largest beside its bound where sε is whole."""
    for s in (1, 2, 5, 20, 100, 1000, 10_000):
        for count in (0.001, 0.5, 1, 2, 3, 5, 10, 30, 100, 300, 900, 3000, s * float(ALMOST_ONE)):
            if count < s and count <= 3000:
                yield s, count / s, count


@S32.cases(
    "the signals' binomial tail ≤ exp(−sε/6), exactly", _EXACT, evidence="sampled", by=_BERNSTEIN
)
def signal_step() -> Cases:
    for s, eps, count in _levels():
        yield {"s": s, "eps": eps}, Le(signal_tail(s, eps / 2, count), math.exp(-count / 6))


@S32.cases(
    "the nulls' binomial tail ≤ exp(−sε/6), exactly",
    f"{_EXACT}, n from the least that defines a(n, ε) to 1e100",
    evidence="sampled",
    by=_BERNSTEIN,
)
def null_step() -> Cases:
    for s, eps, count in _levels():
        least = math.floor(s * (2 + 1 / eps)) + 1
        for n in (least, 100 * least, 1e100):
            tail = null_tail(n, s, eps, s / eps)
            yield {"n": n, "s": s, "eps": eps}, Le(tail, math.exp(-count / 6))


@S32.cases(
    "P(FDP + FNP ≤ 1 − ε) ≤ 3·exp(−sε/6) for the best pair in hindsight",
    f"n from 1e4 to 1e100, ε from 0.1 to 0.9, all signals at a(n, ε), {REPLICATIONS} replications",
)
def best_pair_seldom_gains(seed: int) -> Cases:
    for n, s, eps in [(1e4, 20, 0.9), (1e4, 30, 0.5), (1e8, 100, 0.25), (1e100, 200, 0.1)]:
        gains = _one_sign_gains(n, s, _size(n, s, eps), seed)
        # A gain of exactly ε counts, whichever way it was rounded.
        one_sign = Estimate.proportion((gains > eps - 1e-12).sum(), len(gains)) + _TOO_FEW
        yield {"n": n, "s": s, "eps": eps}, Le(2 * one_sign, 3 * math.exp(-s * eps / 6))


@S32.claim(
    "(S-39): s/ε + s nulls are expected beyond a(n, ε) + δ on each side",
    eps=Level(),
    rho=Size(Formula("3 + 2/ε", lambda eps: 3 + 2 / eps), "1e300"),
)
def cut_is_placed(m: Model[R], rho: R, eps: R) -> Eq:
    cut = weak_size(m, rho, eps) + m.Phi_bar_inv(eps / 4)
    return Eq((rho - 1) * m.Phi_bar(cut), 1 / eps + 1)


S33 = Result(
    "S-33",
    "The risk FDR + FNR is nearly 1 below b_n",
    label="Corollary S-33",
    uses=("S-32", "S-40"),
    page="lower_bound/s33",
)


@S33.claim("the count 1/ε + 1 falls with ε", step=True, eps=Weight())
def count_falls(eps: R) -> Increasing:
    return Decreasing(1 / eps + 1, along="eps")


@S33.claim(
    "a(n, ε) increases with ε, at each ρ = n/s",
    rho=Size(5, LARGEST),
    eps=Weight(low=Formula("2/(ρ − 2)", lambda rho: 2 / (rho - 2))),
    by=Reduction("Φ̄⁻¹ falls", count_falls),
)
def size_increases(m: Model[R], rho: R, eps: R) -> Increasing:
    return Increasing(weak_size(m, rho, eps), along="eps")


def _proof_gain(n: float, s: int, t: float) -> float:
    """Bound the mean gain of every rule below b_n by the proof's tails, integrated from 1/t."""
    eps = 1 / t + np.append(0, np.geomspace(1e-3 / s, 1, 300)) * (1 - 1 / t)
    tails = signal_tail(s, 0.5 / t, s * eps) + 2 * null_tail(n, s, 1 / t, s / eps)
    # The tails fall with ε, so the left Riemann sum is above the integral.
    return 1 / t + float(np.minimum(tails[:-1], 1) @ np.diff(eps))


@S33.cases(
    "1 − FDR − FNR ≤ 1/t + 18/s, from the exact binomial tails",
    "every s and t; tried for s from 1 to 1e5, t from 1 to 1000, "
    "n from (1 + 2t)²s, where b_n = 0, to 1e100",
    evidence="sampled",
    by=Reduction("integrate the two tails over ε", signal_step, null_step, size_increases),
)
def risk_from_tails() -> Cases:
    for s, t in itertools.product((1, 20, 300, 10**5), (1, 1.1, 2, 10, 1000)):
        for n in (math.ceil((1 + 2 * t) ** 2 * s), 1e100):
            yield {"n": n, "s": s, "t": t}, Le(_proof_gain(n, s, t), 1 / t + 18 / s)


@S33.cases(
    "1 − FDR − FNR ≤ 1/t + 18/s for the best pair in hindsight",
    f"n from 1e4 to 1e100, t from 2 to 20, all signals at b_n, {REPLICATIONS} replications",
)
def best_pair_risk(seed: int) -> Cases:
    for n, s, t in [(1e4, 100, 2), (1e8, 300, 5), (1e100, 500, 20)]:
        one_sign = _mean_gain(_one_sign_gains(n, s, _size(n, s, 1 / t), seed)) + _TOO_FEW
        yield {"n": n, "s": s, "t": t}, Le(2 * one_sign, 1 / t + 18 / s)


def reach(m: Model[R], rho: R) -> R:
    """b_n/√(2L) for t = exp(√L), where L = log(n/s)."""
    L = m.log(rho)
    return weak_size(m, rho, m.exp(-m.sqrt(L))) / m.sqrt(2 * L)


@S33.claim(
    "b_n/√(2L) → 1 at the rate L^(−1/4), for t = exp(√L), L = log ρ, ρ = n/s",
    rho=Size(1000, LARGEST),
    C=Upper("C", every="1.75"),
    certify={},
)
def size_limit(m: Model[R], rho: R, C: R) -> Tends:
    return Tends(reach(m, rho), limit=1, rate=m.log(rho) ** -0.25, constant=C)


P2 = Result(
    "P2",
    "No thresholding rule works below √(2 log(n/s))",
    label="Proposition 2",
    uses=("S-33",),
    page="lower_bound/the_boundary",
)


@P2.claim(
    "a√(2L) ≤ b_n for a = 1/2, once ρ = n/s ≥ N",
    rho=Size(FromN("N", every="1e18"), LARGEST),
    certify={},
)
def half_is_reached(m: Model[R], rho: R) -> Le:
    return Le(0.5, reach(m, rho))


@P2.claim(
    "a√(2L) ≤ b_n for a = 0.9, once ρ ≥ N",
    rho=Size(FromN("N", every="1e5500"), LARGEST),
    certify={},
)
def nine_tenths_is_reached(m: Model[R], rho: R) -> Le:
    return Le(m.num("0.9"), reach(m, rho))


def gain_bound(m: Model[R], rho: R, a: R) -> R:
    """Bound the mean gain of every rule at signals a√(2L), by the means of the proof's counts."""
    scale, cut = m.sqrt(2 * m.log(rho)), (a + m.sqrt(2 - a * a)) / 2
    return 2 * m.Phi_bar((cut - a) * scale) + 2 / ((rho - 1) * m.Phi_bar(cut * scale))


_GAIN = Upper("C", every="11")


@P2.claim(
    "2 + 2√(2π)·(√(2L) + 1/√(2L))·ρ/(ρ − 1) ≤ C·√L",
    step=True,
    rho=Size(10, LARGEST),
    C=_GAIN,
    certify={},
)
def gain_constant(m: Model[R], rho: R, C: R) -> Le:
    scale = m.sqrt(2 * m.log(rho))
    nulls = 2 * m.sqrt(2 * m.pi) * (scale + 1 / scale) * rho / (rho - 1)
    return Le(2 + nulls, C * m.sqrt(m.log(rho)))


@P2.claim(
    "a bound on 1 − FDR − FNR → 0 at the rate √L/ρ^c, c = (1 − a√(2 − a²))/2",
    a=Level(),
    rho=Size(10, LARGEST),
    C=_GAIN,
    by=Reduction("bound each normal tail", quantile_upper, tail_lower, gain_constant),
)
def gain_vanishes(m: Model[R], rho: R, a: R, C: R) -> Tends:
    L, c = m.log(rho), (1 - a * m.sqrt(2 - a * a)) / 2
    return Tends(gain_bound(m, rho, a), limit=0, rate=m.sqrt(L) * m.exp(-c * L), constant=C)


@P2.cases(
    "the best threshold in hindsight gains no more than that bound",
    f"s = 100, n from 1e12 to 1e100, a from 0.4 to 0.8, {REPLICATIONS} replications",
)
def hindsight_obeys_bound(seed: int) -> Cases:
    for n, a in [(1e12, 0.4), (1e30, 0.65), (1e100, 0.8)]:
        gains = _hindsight_gains(n, 100, a * math.sqrt(2 * math.log(n / 100)), seed)
        bound = gain_bound(_NORMAL, _NORMAL.num(n / 100), _NORMAL.num(a))
        yield {"n": n, "a": a}, Le(_mean_gain(gains), float(bound))
