"""ξ, ζ and χ, by Newton's method on the convex logarithms of g/φ and Ḡ/Φ̄."""

import math

from ebmt.fast import switch
from ebmt.fast.densities import bulk_growth, log_ratio, log_tail_ratio, slope
from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import SQRT_2PI, mills, softplus
from ebmt.fast.table import BULK, Table

_FAR = 1e4  # from here on the two slopes differ by a share of at most 1/x


@inlined
def _settled(x: float, step: float) -> bool:
    """Whether the error after this step, of the order of its square, is below rounding."""
    return not abs(step) > 2e-8 * min(x, 1.0) + 4e-16 * x


@kernel
def _ratio_root(p: Table, rise: float) -> float:
    """Return the x ≥ 0 where log(g/φ) has risen this much from its value at 0."""
    if not 0 < rise < math.inf:
        return rise if rise >= 0 else math.nan
    # The first term of the series gives an upper bound, which is close for a small rise.
    x = math.sqrt(math.expm1(rise) * p.ratio_0 / p.even[0]) if rise < 2 else math.inf
    if rise > 0.5 or x > BULK:
        x = min(x, max(1.0, switch.guess_ratio_root(p, rise + p.log_ratio_0)))
    for _ in range(200):
        if x <= BULK:
            risen = math.log1p(bulk_growth(p, x) / p.ratio_0)
        else:
            risen = log_ratio(p, x) - p.log_ratio_0
        step = (risen - rise) / slope(p, x)
        if math.isinf(step):  # x²/2 overflows, and the guess is then exact
            break
        x -= step
        if _settled(x, step):
            break
    return x


@kernel
def xi_from_log(p: Table, log_u: float) -> float:
    """Return ξ(u), or NaN if u is above (φ/g)(0)."""
    return _ratio_root(p, -log_u - p.log_ratio_0)


@kernel
def xi(p: Table, u: float) -> float:
    """Return ξ(u). Near (φ/g)(0) it is a square root of u's distance, so that is taken exactly."""
    if u < 0.5 * p.top[0]:
        return xi_from_log(p, math.log(u))
    return _ratio_root(p, math.log1p(max(0.0, (p.top[0] - u) + p.top[1]) / u))


@kernel
def zeta_from_log(p: Table, log_w: float) -> float:
    """Return ζ(w), where g/φ = 1 + 1/w."""
    return _ratio_root(p, softplus(-log_w) - p.log_ratio_0)


@kernel
def chi_from_log(p: Table, log_u: float) -> float:
    """Return χ(u), or NaN if u is above 1."""
    value = -log_u
    if not 0 < value < math.inf:
        return abs(value) if value >= 0 else math.nan
    x = value * 0.5 * SQRT_2PI / p.excess[0]  # the tangent at 0 gives an upper bound
    if x > 1:
        x = min(x, max(1.0, switch.guess_tail_root(p, value)))
    for _ in range(200):
        reached = log_tail_ratio(p, x)
        # The derivative is φ/Φ̄ − g/Ḡ. Far out that cancels, and is the slope of log(g/φ).
        rise = -math.expm1(log_ratio(p, x) - reached) / mills(x) if x < _FAR else slope(p, x)
        step = (reached - value) / rise
        if math.isinf(step):  # x²/2 overflows, and the guess is then exact
            break
        x -= step
        if _settled(x, step):
            break
    return x
