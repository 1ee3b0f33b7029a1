"""Closed forms for the Laplace(a) slab (Remark 1), for x > 0 beyond the reach of the series.

g/φ = (a/2)(R(a − x) + R(a + x)) and (Ḡ − Φ̄)/φ = (R(a − x) − R(a + x))/2, R the Mills ratio.
"""

import math

from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import LOG_PHI_0, SQRT_2PI, log_phi, mills, mills_pair, softplus
from ebmt.fast.table import Table

# This far below a, g is so close to φ that R's leading term 1/y is taken out by hand.
_STEEP = 5.0


@kernel
def _sum_and_difference(a: float, x: float) -> tuple[float, float]:
    """Return R(a − x) ± R(a + x), both divided by exp((x − a)₊²/2)."""
    far, far_fall = mills_pair(a + x)
    near, near_fall = mills_pair(abs(a - x))
    if x > a:
        small = math.exp(-0.5 * (x - a) ** 2)
        return SQRT_2PI - small * (near - far), SQRT_2PI - small * (near + far)
    if a - x < _STEEP:
        return near + far, near - far
    return near + far, 2 * x / (a - x) / (a + x) - near_fall / (a - x) + far_fall / (a + x)


@kernel
def _log_scale(a: float, x: float) -> float:
    """Return log φ(x) + (x − a)₊²/2."""
    return LOG_PHI_0 + a * (0.5 * a - x) if x > a else log_phi(x)


@kernel
def log_gamma(p: Table, x: float) -> float:
    """Return log γ(x) for x ≥ 0."""
    return math.log(0.5 * p.a) - p.a * x


@kernel
def log_g(p: Table, x: float) -> float:
    """Return log g(x)."""
    a = p.a
    return _log_scale(a, x) + math.log(0.5 * a * _sum_and_difference(a, x)[0])


@kernel
def log_ratio(p: Table, x: float) -> float:
    """Return log(g/φ)(x)."""
    a = p.a
    if a - x < _STEEP:
        return 0.5 * max(x - a, 0.0) ** 2 + math.log(0.5 * a * _sum_and_difference(a, x)[0])
    falls = mills_pair(a - x)[1] / (a - x) + mills_pair(a + x)[1] / (a + x)
    return math.log1p(x / (a - x) * (x / (a + x)) - 0.5 * a * falls)


@kernel
def slope(p: Table, x: float) -> float:
    """Return the derivative of log(g/φ)."""
    a = p.a
    total, difference = _sum_and_difference(a, x)
    if a - x < _STEEP:
        return x - a * difference / total
    # The difference cancels when x is tiny beside a, where the leading term is enough.
    near, far = mills_pair(a - x)[1], mills_pair(a + x)[1]
    return (near - far) / total if x > 1e-4 * a else 2 * x / (a - x) / (a + x)


@kernel
def log_excess(p: Table, x: float) -> float:
    """Return log(Ḡ − Φ̄)(x)."""
    return _log_scale(p.a, x) + math.log(0.5 * _sum_and_difference(p.a, x)[1])


@kernel
def log_tail_ratio(p: Table, x: float) -> float:
    """Return log(Ḡ/Φ̄)(x)."""
    a = p.a
    scaled = 0.5 * _sum_and_difference(a, x)[1] / mills(x)
    return softplus(0.5 * (x - a) ** 2 + math.log(scaled)) if x > a else math.log1p(scaled)


@inlined
def minus_ratio(p: Table, x: float) -> float:
    """Return (g₋/φ)(x) for x ≥ 0."""
    return 0.5 * p.a * mills(p.a + x)


@kernel
def _guess_root(a: float, value: float, log_factor: float) -> float:
    """Solve (x − a)²/2 + log_factor = value, or −log(1 − x²/a²) = value if that is far below a."""
    if a > _STEEP:
        below = a * math.sqrt(-math.expm1(-value))
        if a - below > 1:
            return below
    return a + 2 * math.sqrt(0.5 * max(value - log_factor, 0.0))


@kernel
def guess_ratio_root(p: Table, log_ratio: float) -> float:
    """Return roughly the x where log(g/φ) has this value."""
    return _guess_root(p.a, log_ratio, math.log(0.5 * SQRT_2PI * p.a))


@kernel
def guess_tail_root(p: Table, log_tail_ratio: float) -> float:
    """Return roughly the x where log(Ḡ/Φ̄) has this value."""
    x = p.a + 2 * math.sqrt(0.5 * log_tail_ratio)
    return _guess_root(p.a, log_tail_ratio, math.log(0.5 * SQRT_2PI * x))


@kernel
def m1_at_0(p: Table, mu: float) -> float:
    """Return m₁(μ, 0) for μ > 0: the slab's moment generating function, less 1."""
    return mu / (p.a - mu) * (mu / (p.a + mu)) if mu < p.a else math.inf
