"""A posterior quantile of θ given X = x.

Given θ ≠ 0 the posterior density is f(u) = φ(x − u)γ(u)/g(x). It is log-concave on each side of
0, so Newton's method on the logarithm of a mass converges from any start.
"""

import math

import numpy as np

from ebmt.fast.densities import bulk_growth, log_g, log_gamma, log_ratio, minus_ratio, series, slope
from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import Phi_bar_inv, log_phi
from ebmt.fast.switch import POSTERIOR, formula
from ebmt.fast.table import BULK, TERMS, Table

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_above, _far_below = formula(POSTERIOR, "above"), formula(POSTERIOR, "below")


@inlined
def _log_density(p: Table, x: float, u: float) -> float:
    """Return log f(u) + log g(x), for u ≥ 0."""
    return log_phi(x - u) + log_gamma(p, u)


@inlined
def _below(p: Table, x: float, u: float) -> float:
    """Return ∫f from 0 to u, divided by f(u)."""
    centre, at_u = x - p.a, log_gamma(p, u)
    if u * (1 + abs(centre)) < 1:
        total = 0.0
        for k in range(len(_NODES)):
            v = 0.5 * u * (1 + _NODES[k])
            total += _WEIGHTS[k] * math.exp((v - u) * (x - 0.5 * (u + v)) + log_gamma(p, v) - at_u)
        return 0.5 * u * total
    return _far_below(p, x, u)


@kernel
def _solve(p: Table, x: float, below: float, above: float) -> float:
    """Return the u > 0 that has these masses of f on (0, u) and beyond u."""
    centre = x - p.a
    if centre > 1e7:
        return centre + (
            Phi_bar_inv(math.log(above)) if above < 0.5 else -Phi_bar_inv(math.log(below))
        )
    # Only the smaller mass is known to full relative accuracy.
    lower = below < 0.1 * above
    goal = math.log(below if lower else above) + log_g(p, x)
    floor = 0.0
    if lower:
        # log f climbs no faster than it does at 0, which bounds u from below.
        climb, excess = max(centre, 1e-3), goal - _log_density(p, x, 0.0)
        floor = (math.log1p(climb * math.exp(excess)) if excess < 600 else excess) / climb
        u = max(floor, centre - math.sqrt(-2 * math.log(below)))
    else:
        odds = math.log(below / above) if above > 1e-300 else 700.0
        u = max(0.0, slope(p, x) + min(0.625 * odds, math.sqrt(2 * abs(odds))))
    for _ in range(100):
        reach = _below(p, x, u) if lower else _above(p, x, u)
        step = (_log_density(p, x, u) + math.log(reach) - goal) * reach
        u = max(floor, u - step if lower else u + step)
        if not abs(step) > 1e-7 * min(u, reach):
            break
    return u


@kernel
def _positive_quantile(p: Table, x: float, w: float, under: float, over: float) -> float:
    """Return the u > 0 with these posterior masses under and over it, or 0 if there is none."""
    inverse = math.exp(-log_ratio(p, x))  # φ/g
    null = (1 - w) / w * inverse  # the spike's mass, in units of the slab's
    wrong_side = minus_ratio(p, x) * inverse
    if abs(x) <= 0.5 and 0.25 < under < 0.75:
        # Half the slab is on either side, but for the odd part. Keep that part whole.
        below = (under - 0.5) + 0.5 * x * series(p.odd, x * x, TERMS) * inverse - over * null
    elif x > 0:
        below = under - wrong_side - over * null
    else:
        below = wrong_side - over * (1 + null)
    return _solve(p, x, below, over * (1 + null)) if below > 0 else 0.0


@kernel
def quantile(p: Table, x: float, w: float, prob: float) -> float:
    """Return the posterior quantile of θ at `prob`, in (0, 1)."""
    if abs(x) <= BULK:
        # Most often the spike holds too much for either tail to matter.
        slab = w * (p.ratio_0 + bulk_growth(p, x))
        if slab < min(prob, 1 - prob) * (1 - w + slab):
            return 0.0
    if w == 0 or math.isnan(x):
        return 0.0 if w == 0 else x
    side, under, over = (1.0, prob, 1 - prob) if x >= 0 else (-1.0, 1 - prob, prob)
    u = _positive_quantile(p, abs(x), w, under, over)
    if u == 0 and under < 0.5:
        return 0.0 - side * _positive_quantile(p, -abs(x), w, over, under)
    return side * u + 0.0
