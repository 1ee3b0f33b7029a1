"""E[e^(z(T − E T))·FDP] and the same for the FNP, for a fixed cut on |X|.

With R rejections, 1/R = ∫₀¹ u^(R−1) du. Under the integral the mean is a product over the values,
of ψ = E[e^(zU)·u^r] with r = 1 for a rejection. At z = 0 this gives the rates of a fixed cut.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from ebmt.fast.jit import kernel
from ebmt.rates.groups import NULLS
from ebmt.rates.terms import beyond, density
from ebmt.rates.transforms import log1p

FDP, FNP, ONE = range(3)  # what a transform is weighted by

# The rule in u, by the expected number of rejections. With few of them u^R is a polynomial of low
# degree, for Legendre's rule. With many it is an exponential in −log u, for Laguerre's.
_REJECTIONS_BELOW = np.array([0.3, 3, 10, 25, 100, 1000, math.inf])
_SIZES = np.array([4, 7, 11, 16, 8, 5, 3])
_MANY = 25


def _rules() -> np.ndarray:
    rules = np.zeros((len(_SIZES), 2, _SIZES.max()))
    for rule, size, below in zip(rules, _SIZES, _REJECTIONS_BELOW, strict=True):
        if below <= _MANY:
            nodes, weights = np.polynomial.legendre.leggauss(size)
            rule[:, :size] = (1 + nodes) / 2, weights / 2
        else:
            nodes, weights = np.polynomial.laguerre.laggauss(size)
            rule[:, :size] = nodes, weights * np.exp(nodes)
    return rules


_RULES = _rules()


class Cut(NamedTuple):
    """A cut on |X|, with what the transforms need of it."""

    at: float
    moving: bool  # whether to take the rate of change of the proportions as the cut falls
    shares: np.ndarray  # P(|X| ≥ cut) by group
    densities: np.ndarray  # of |X| at the cut, by group
    gaps: np.ndarray  # 1 − u, for the rule in u
    weights: np.ndarray


@kernel
def cut_at(counts: np.ndarray, means: np.ndarray, at: float, moving: bool) -> Cut:
    """Describe a cut."""
    shares, densities, rejections = np.empty(len(means)), np.empty(len(means)), 0.0
    for k in range(len(means)):
        shares[k], densities[k] = beyond(at, means[k]), density(at, means[k])
        rejections += counts[k] * shares[k]
    row = 0
    while rejections >= _REJECTIONS_BELOW[row]:
        row += 1
    gaps, weights = np.empty(_SIZES[row]), np.empty(_SIZES[row])
    for i in range(len(gaps)):
        gaps[i], weights[i] = _RULES[row, 0, i], _RULES[row, 1, i]
        if rejections >= _MANY:
            gaps[i] = -math.expm1(-gaps[i] / rejections)
            weights[i] *= (1 - gaps[i]) / rejections
    return Cut(at, moving, shares, densities, gaps, weights)


@kernel
def weighted(
    counts: np.ndarray,
    cut: Cut,
    rise: np.ndarray,
    rejected: np.ndarray,
    log_factor: complex,
    lifts: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write the transforms for FDP, FNP and ONE at one z, each times e^`log_factor`.

    If the cut is moving, a proportion changes when one value lies on the cut. That value has left
    its group, so group k's term is taken times e^`lifts[k]`, to undo its part of `log_factor`.
    """
    log_all, signals = log_factor, 0.0
    for k in range(len(counts)):
        log_all += counts[k] * log1p(rise[k])
        signals += counts[k] * (k != NULLS)
    out[ONE] = 0 if cut.moving else cmath.exp(log_all)
    out[FDP] = out[FNP] = 0
    for k in range(NULLS + 1, len(counts)):
        if cut.moving:
            missed = -cut.densities[k] * cmath.exp(log_all + lifts[k] - log1p(rise[k]))
        else:
            missed = out[ONE] * (1 - rejected[k] / (1 + rise[k]))
        out[FNP] += counts[k] / signals * missed
    if counts[NULLS] == 0 or cut.shares[NULLS] == 0:
        return
    for i in range(len(cut.gaps)):
        log_rest, crossing = log_factor, 0j
        for k in range(len(counts)):
            others = counts[k] - (k == NULLS)  # one null is the false discovery that is counted
            log_psi = log1p(rise[k] - cut.gaps[i] * rejected[k])
            log_rest += others * log_psi
            if cut.moving:
                crossing += others * cut.densities[k] * cmath.exp(lifts[k] - log_psi)
        false = rejected[NULLS]
        if cut.moving:
            false *= -cut.gaps[i] * crossing
            false += cut.densities[NULLS] * cmath.exp(lifts[NULLS])
        out[FDP] += cut.weights[i] * counts[NULLS] * false * cmath.exp(log_rest)


@kernel
def totals(counts: np.ndarray, cut: Cut) -> np.ndarray:
    """Return the transforms at z = 0: the plain means."""
    zeros, out = np.zeros(len(counts), np.complex128), np.empty(3, np.complex128)
    shares, means = np.empty(len(counts), np.complex128), np.empty(3)
    for k in range(len(counts)):
        shares[k] = cut.shares[k]
    weighted(counts, cut, zeros, shares, 0j, zeros, out)
    for i in range(3):
        means[i] = out[i].real
    return means
