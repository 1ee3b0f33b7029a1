"""A custom slab's functions, for x > 0 beyond the reach of the series: from its curves."""

import math

import numpy as np

from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import LOG_PHI_0, log_phi, log_Phi_bar
from ebmt.fast.table import CURVE_TERMS, Table

# As in `convolution.Curves`. numba would compile `_curve` anew for each plain int.
_GAMMA, _G, _G_BAR, _MINUS_RATIO = np.arange(4)


@kernel
def _curve(p: Table, which: np.integer, x: float) -> tuple[float, float]:
    """Return a curve's asinh at x, and the derivative of that in s = log(1 + x)."""
    s, j, stop = math.log1p(x), p.first_panel[which], p.first_panel[which + 1]
    if s > p.spans[stop - 1, 1]:
        return -math.inf, 0.0
    while stop - j > 1:
        middle = (j + stop) >> 1
        j, stop = (middle, stop) if s >= p.spans[middle, 0] else (j, middle)
    scale = 2 / (p.spans[j, 1] - p.spans[j, 0])
    place, value, rise = (s - p.spans[j, 0]) * scale - 1, 0.0, 0.0
    for k in range(CURVE_TERMS - 1, -1, -1):
        value, rise = value * place + p.powers[j, k], rise * place + value
    return value, rise * scale


@inlined
def _value(p: Table, which: np.integer, x: float) -> float:
    return math.sinh(_curve(p, which, x)[0])


@kernel
def log_gamma(p: Table, x: float) -> float:
    """Return log γ(x) for x ≥ 0."""
    return _value(p, _GAMMA, x)


@kernel
def log_g(p: Table, x: float) -> float:
    """Return log g(x)."""
    return _value(p, _G, x)


@kernel
def log_ratio(p: Table, x: float) -> float:
    """Return log(g/φ)(x)."""
    value = log_g(p, x)
    return math.inf if value == -math.inf else value - log_phi(x)


@kernel
def slope(p: Table, x: float) -> float:
    """Return the derivative of log(g/φ)."""
    value, rise = _curve(p, _G, x)
    return x if value == -math.inf else x + rise * (math.cosh(value) / (1 + x))


@kernel
def log_tail_ratio(p: Table, x: float) -> float:
    """Return log(Ḡ/Φ̄)(x)."""
    value = _value(p, _G_BAR, x)
    return math.inf if value == -math.inf else value - log_Phi_bar(x)


@kernel
def log_excess(p: Table, x: float) -> float:
    """Return log(Ḡ − Φ̄)(x)."""
    return _value(p, _G_BAR, x) + math.log(-math.expm1(-log_tail_ratio(p, x)))


@kernel
def minus_ratio(p: Table, x: float) -> float:
    """Return (g₋/φ)(x)."""
    return math.exp(_value(p, _MINUS_RATIO, x))


@kernel
def guess_ratio_root(p: Table, log_ratio: float) -> float:
    """Return roughly the x where log(g/φ) has this value, as if g were flat on the way there."""
    x = math.sqrt(2.0) * math.sqrt(max(log_ratio, 1.0))
    return math.sqrt(2.0) * math.sqrt(
        max(log_ratio + LOG_PHI_0 - max(log_g(p, x), -0.5 * x * x), 1.0)
    )


@kernel
def guess_tail_root(p: Table, log_tail_ratio: float) -> float:
    """Return roughly the x where log(Ḡ/Φ̄) has this value."""
    return guess_ratio_root(p, log_tail_ratio)


@kernel
def m1_at_0(p: Table, mu: float) -> float:
    """Return m₁(μ, 0) = ∫ 4 sinh²(μu/2) γ(u) du over u > 0, by the trapezoid rule in log u."""
    if mu >= p.a * (1 - 1e-12):
        return math.inf
    step, total = 1 / 512, 0.0
    for k in range(-20 * 512, 40 * 512):
        u = math.exp(k * step)
        total += math.exp(mu * u + log_gamma(p, u)) * math.expm1(-mu * u) ** 2 * u
    return total * step
