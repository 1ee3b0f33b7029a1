"""Closed forms for the quasi-Cauchy slab, for x > 0 beyond the reach of the series."""

import math

from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import LOG_PHI_0, PHI_0, SQRT_2PI, mills, mills_pair
from ebmt.fast.table import Table

_LOG_2, _SQRT_2 = math.log(2), math.sqrt(2)  # taken out, since twice a logarithm may overflow


@kernel
def log_gamma(p: Table, x: float) -> float:
    """Return log γ(x) for x ≥ 0."""
    return LOG_PHI_0 + (math.log(mills_pair(x)[1]) if x < 1e20 else -2 * math.log(x))


@kernel
def _log_scaled_g(x: float) -> float:
    """Return log(g/φ(0)) = log((1 − e^(−x²/2))/x²)."""
    if x > 9:
        return -2 * math.log(x)
    return math.log((1 - math.exp(-0.5 * x * x)) / (x * x))


@kernel
def log_g(p: Table, x: float) -> float:
    """Return log g(x)."""
    return LOG_PHI_0 + _log_scaled_g(x)


@kernel
def log_ratio(p: Table, x: float) -> float:
    """Return log(g/φ)(x)."""
    return 0.5 * x * x + _log_scaled_g(x)


@kernel
def slope(p: Table, x: float) -> float:
    """Return the derivative of log(g/φ)."""
    return (x if x > 9 else x / (1 - math.exp(-0.5 * x * x))) - 2 / x


@kernel
def log_excess(p: Table, x: float) -> float:
    """Return log(Ḡ − Φ̄)(x); that difference is x·g(x)."""
    return math.log(x) + log_g(p, x)


@kernel
def log_tail_ratio(p: Table, x: float) -> float:
    """Return log(Ḡ/Φ̄)(x) = h + log(e^−h + (1 − e^−h)/(xR(x))), with h = x²/2."""
    h = 0.5 * x * x
    small = math.exp(-h) if x < 9 else 0.0
    return h + math.log(small + (1 - small) / (x * mills(x)))


@inlined
def minus_ratio(p: Table, x: float) -> float:
    """Return (g₋/φ)(x), from the Laplace transform of Φ̄. It cancels below x = 1/2."""
    r, fall = mills_pair(x)
    return PHI_0 * (r + (fall - (0.5 * SQRT_2PI - r) / x) / x)


@kernel
def guess_ratio_root(p: Table, log_ratio: float) -> float:
    """Return roughly the x > 1 where log(g/φ) has this value, from h = value + log 2h."""
    h = log_ratio + _LOG_2 + math.log(log_ratio + 2)
    return _SQRT_2 * math.sqrt(log_ratio + _LOG_2 + math.log(h))


@kernel
def guess_tail_root(p: Table, log_tail_ratio: float) -> float:
    """Return roughly the x > 1 where log(Ḡ/Φ̄) has this value; it is about x²/2 + 1/(x² + 2)."""
    return _SQRT_2 * math.sqrt(log_tail_ratio - 0.5 / (log_tail_ratio + 1.25))


@kernel
def m1_at_0(p: Table, mu: float) -> float:
    """Return m₁(μ, 0) for μ > 0: the slab's moment generating function, less 1."""
    return math.inf
