"""The posterior distribution function of θ given X = x, and its quantiles.

Given θ ≠ 0 the posterior density is f(u) = φ(x − u)γ(u)/g(x). A slab's `posterior` module gives
its masses on either side of u > 0, in units of f(u). Each slab gets its own copy of the kernels
that use those, so that a slab with closed forms never waits for a quadrature to compile.
"""

import math
from functools import cache
from typing import NamedTuple

from ebmt.fast.conditional import peak
from ebmt.fast.densities import bulk_growth, log_g, log_gamma, log_ratio, minus_ratio, series, slope
from ebmt.fast.jit import Kernel, inlined, kernel, specialised
from ebmt.fast.normal import Phi_bar, Phi_bar_inv, log_phi
from ebmt.fast.table import BULK, KINDS, TERMS, Table
from ebmt.slabs.custom import posterior as custom
from ebmt.slabs.laplace import posterior as laplace
from ebmt.slabs.quasi_cauchy import posterior as quasi_cauchy

_FORMULAS = dict(zip(KINDS, (quasi_cauchy, laplace, custom), strict=True))

mass_above: Kernel  # bound in each slab's copy of the functions below
mass_below: Kernel

_NORMAL = 1e7  # with a mean beyond this, f is normal to rounding error


@inlined
def _log_density(p: Table, x: float, u: float) -> float:
    """Return log f(u) + log g(x), for u ≥ 0."""
    return log_phi(x - u) + log_gamma(p, u)


def _solve(p: Table, x: float, below: float, above: float) -> float:
    """Return the u > 0 that has these masses of f on (0, u) and beyond u.

    Newton's method on the logarithm of a mass converges if f is log-concave on each side of 0, as
    for the paper's slabs. For the others, a step that leaves the bracket is replaced.
    """
    centre = slope(p, x)
    if centre > _NORMAL:
        return centre + (
            Phi_bar_inv(math.log(above)) if above < 0.5 else -Phi_bar_inv(math.log(below))
        )
    # Only the smaller mass is known to full relative accuracy.
    lower = below < 0.1 * above
    goal = math.log(below if lower else above) + log_g(p, x)
    least = 0.0
    if lower:
        # If log f climbs no faster than it does at 0, u is at least this.
        climb, excess = max(peak(p, x, 1.0), 1e-3), goal - _log_density(p, x, 0.0)
        least = (math.log1p(climb * math.exp(excess)) if excess < 600 else excess) / climb
        u = max(least, peak(p, x, 1.0) - math.sqrt(-2 * math.log(below)))
    else:
        odds = math.log(below / above) if above > 1e-300 else 700.0
        u = max(0.0, centre + min(0.625 * odds, math.sqrt(2 * abs(odds))))
    low, high = -math.inf, max(x, 0.0) + 1e3
    for _ in range(200):
        reach = mass_below(p, x, u) if lower else mass_above(p, x, u)  # noqa: F821
        step = (_log_density(p, x, u) + math.log(reach) - goal) * (-reach if lower else reach)
        if abs(step) <= 1e-7 * min(u, reach) or (u == 0 and not step > 0):
            return max(u + step, 0.0) if u > 0 else 0.0
        low, high = (u, high) if step > 0 else (low, u)
        u += step
        if not max(low, 0.0) < u < high:
            u = least if low < least < high else 0.5 * (max(low, 0.0) + high)
        if high - low <= 1e-15 * high:
            break
    return u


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


def _split(p: Table, x: float, u: float) -> tuple[float, float]:
    """Return the masses of f up to u ≥ 0, the negative axis included, and beyond u."""
    centre = slope(p, x)
    if centre > _NORMAL:
        return Phi_bar(centre - u), Phi_bar(u - centre)
    density = math.exp(_log_density(p, x, u) - log_g(p, x))
    if u >= centre:
        part = density * mass_above(p, x, u) if density > 0 else 0.0  # noqa: F821
        return 1 - part, part
    part = density * mass_below(p, x, u) if density > 0 else 0.0  # noqa: F821
    part += minus_ratio(p, x) * math.exp(-log_ratio(p, x))
    return part, 1 - part


def cdf(p: Table, x: float, w: float, c: float) -> float:
    """Return Π(θ ≤ c | x), for a finite c."""
    if w == 0:
        return 1.0 if c >= 0 else 0.0
    null = (1 - w) / w * math.exp(-log_ratio(p, x))  # in units of the slab's mass
    if c < 0:
        return _split(p, -x, -c)[1] / (1 + null)
    return (null + _split(p, x, c)[0]) / (1 + null) if null < math.inf else 1.0


class Kernels(NamedTuple):
    """One slab's copies of `quantile` and `cdf`."""

    quantile: Kernel
    cdf: Kernel


@cache
def kernels(folder: str) -> Kernels:
    """Return the kernels for the slab of this folder."""
    formulas = _FORMULAS[folder]
    scope = globals() | {"mass_above": formulas.above, "mass_below": formulas.below}
    for template in (_solve, _positive_quantile, quantile, _split, cdf):
        copy = specialised(template, f"{folder}.{template.__name__}", scope)
        copy.__name__, copy.__annotations__ = copy.__qualname__, template.__annotations__
        scope[template.__name__] = kernel(copy)
    return Kernels(scope["quantile"], scope["cdf"])
