"""g, Ḡ and their ratios to φ and Φ̄, for any slab: a series near 0, a closed form beyond.

The logarithms of ratios keep their relative accuracy where they vanish.
"""

import math

import numpy as np

from ebmt.fast import switch
from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import log_phi, log_Phi_bar, mills, softplus
from ebmt.fast.table import BULK, ROOT_TERMS, ROOT_WINDOW, TERMS, Table


@inlined
def series(c: np.ndarray, v: float, terms: int = TERMS) -> float:
    """Return Σ c[k] v^k over a multiple of four terms, as four chains that overlap in time."""
    v2 = v * v
    v4 = v2 * v2
    s0, s1, s2, s3 = c[terms - 4], c[terms - 3], c[terms - 2], c[terms - 1]
    for k in range(terms - 8, -1, -4):
        s0, s1, s2, s3 = s0 * v4 + c[k], s1 * v4 + c[k + 1], s2 * v4 + c[k + 2], s3 * v4 + c[k + 3]
    return s0 + v * s1 + v2 * (s2 + v * s3)


@inlined
def bulk_growth(p: Table, x: float) -> float:
    """Return (g/φ)(x) − (g/φ)(0) for |x| ≤ BULK. No branch."""
    return x * x * series(p.even, x * x, TERMS)


@inlined
def bulk_excess(p: Table, x: float) -> float:
    """Return (Ḡ − Φ̄)(x)/φ(x) for |x| ≤ BULK. No branch."""
    return x * series(p.excess, x * x, TERMS)


@kernel
def log_ratio(p: Table, x: float) -> float:
    """Return log(g/φ)(x) = log(1 + β(x))."""
    x = abs(x)
    if abs(x - p.root[0]) < ROOT_WINDOW:
        d = (x - p.root[0]) - p.root[1]
        return math.log1p(d * series(p.near_root, d, ROOT_TERMS))
    if x <= BULK:
        growth = bulk_growth(p, x)
        return math.log1p(p.beta_0 + growth) if p.beta_0 > -0.9 else math.log(p.ratio_0 + growth)
    if x == math.inf:
        return x
    return switch.log_ratio(p, x)


@kernel
def beta(p: Table, x: float) -> float:
    """Return β(x) = (g/φ)(x) − 1."""
    return math.expm1(log_ratio(p, x))


@kernel
def slope(p: Table, x: float) -> float:
    """Return the derivative of log(g/φ): the mean of θ given x and θ ≠ 0."""
    if abs(x) <= BULK:
        return x * series(p.slope, x * x, TERMS) / (p.ratio_0 + bulk_growth(p, x))
    return math.copysign(switch.slope(p, abs(x)), x)


@kernel
def log_gamma(p: Table, x: float) -> float:
    """Return log γ(x)."""
    return switch.log_gamma(p, abs(x))


@kernel
def log_g(p: Table, x: float) -> float:
    """Return log g(x)."""
    x = abs(x)
    if x <= BULK:
        return log_phi(x) + log_ratio(p, x)
    return switch.log_g(p, x)


@kernel
def log_tail_ratio(p: Table, x: float) -> float:
    """Return log(Ḡ/Φ̄)(|x|)."""
    x = abs(x)
    if x <= BULK:
        return math.log1p(bulk_excess(p, x) / mills(x))
    if x > 1e200:
        return math.inf
    return switch.log_tail_ratio(p, x)


@kernel
def log_excess(p: Table, x: float) -> float:
    """Return log(Ḡ − Φ̄)(x) for x ≥ 0."""
    if x <= BULK:
        return log_phi(x) + math.log(bulk_excess(p, x))
    if x == math.inf:
        return -x
    return switch.log_excess(p, x)


@kernel
def _log_sum(s: float, t: float) -> float:
    high = max(s, t)
    return high if high == -math.inf else high + softplus(min(s, t) - high)


@kernel
def log_G_bar(p: Table, x: float) -> float:
    """Return log Ḡ(x)."""
    upper = _log_sum(log_Phi_bar(abs(x)), log_excess(p, abs(x)))
    return upper if x >= 0 else math.log1p(-math.exp(upper))


@inlined
def minus_ratio(p: Table, x: float) -> float:
    """Return (g₋/φ)(|x|), the slab's mass on the wrong side of 0."""
    x = abs(x)
    if x <= 0.5:
        return 0.5 * (p.ratio_0 + bulk_growth(p, x) - x * series(p.odd, x * x, TERMS))
    return switch.minus_ratio(p, x)


@kernel
def log_g_minus(p: Table, x: float) -> float:
    """Return log g₋(x). Below 0 it is g − g₋(|x|), by Lemma S-34."""
    if x >= 0:
        return log_phi(x) + math.log(minus_ratio(p, x))
    return log_g(p, x) + math.log1p(-minus_ratio(p, x) * math.exp(-log_ratio(p, x)))
