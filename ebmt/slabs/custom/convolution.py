"""g, Ḡ and g₋/φ of a tabulated slab, as curves."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ebmt.fast.normal import LOG_PHI_0
from ebmt.slabs.custom import CustomSlab
from ebmt.slabs.custom.curves import Curve, fit_curve
from ebmt.slabs.custom.quadrature import log_integrals, log_tails

_REACH = 40.0  # φ(0)/φ(_REACH) is beyond the floats
_SQUARES = 350.0  # past exp(this), x² overflows
_OFFSETS = np.array([-9.0, -3.0, 0.0, 3.0, 9.0, _REACH])  # first knots in u − x
_STEPS = np.array([0.0, 1, 2, 3, 5, 8])  # first knots in t for g₋; exp(−sinh 8) underflows


class Curves(NamedTuple):
    """A slab's curves, in the order in which its record holds them."""

    log_gamma: Curve
    log_g: Curve
    log_G_bar: Curve
    log_minus_ratio: Curve


def _log_cosh(t: np.ndarray) -> np.ndarray:
    return np.logaddexp(t, -t) - math.log(2)


def _log_plus(log_gamma: Curve, s: np.ndarray) -> np.ndarray:
    """Return log g₊, by an integral over u = x + sinh t > 0. Its peak may lie far below x."""
    shrink = np.exp(-s)

    def integrand(i: np.ndarray, t: np.ndarray) -> np.ndarray:
        offset = np.sinh(t)
        at = s[i] + np.log1p(np.maximum(offset * shrink[i], -1))
        return log_gamma(np.maximum(at, 0)) - offset * offset / 2 + _log_cosh(t)

    x = np.expm1(np.minimum(s, _SQUARES))[:, None]
    offsets = np.c_[-x, np.maximum(-x, _OFFSETS), np.clip(log_gamma.details - x, -_REACH, _REACH)]
    return LOG_PHI_0 + log_integrals(integrand, np.arcsinh(np.sort(offsets)))


def _log_minus_ratio(log_gamma: Curve, s: np.ndarray) -> np.ndarray:
    """Return log ∫ exp(−xu − u²/2) γ(u) du over u = sinh(t)/(1 + x) > 0."""
    shrink, share = np.exp(-s), -np.expm1(-s)

    def integrand(i: np.ndarray, t: np.ndarray) -> np.ndarray:
        v = np.sinh(t)
        u = v * shrink[i]
        return log_gamma(np.log1p(u)) - v * share[i] - u * u / 2 + _log_cosh(t)

    details = np.minimum(np.arcsinh(log_gamma.details / shrink[:, None]), _STEPS[-1])
    return log_integrals(integrand, np.sort(np.c_[np.tile(_STEPS, (len(s), 1)), details])) - s


@lru_cache(maxsize=16)
@np.errstate(all="ignore")
def curves(slab: CustomSlab) -> Curves:
    """Return a slab's curves."""
    log_gamma = slab.log_gamma
    end = max(log_gamma.end - 1, _SQUARES - 10)  # g is never far below φ, however light γ is
    minus = fit_curve(lambda s: _log_minus_ratio(log_gamma, s), math.log(np.finfo(float).max))

    def convolved(s: np.ndarray) -> np.ndarray:
        log_phi = LOG_PHI_0 - np.expm1(s) ** 2 / 2
        return np.logaddexp(_log_plus(log_gamma, s), log_phi + minus(s))

    log_g = fit_curve(convolved, end)
    return Curves(log_gamma, log_g, fit_curve(lambda s: log_tails(log_g, s), end), minus)
