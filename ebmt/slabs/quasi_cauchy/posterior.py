"""The quasi-Cauchy slab's posterior density f, given X = x and θ ≠ 0: its masses over f(u)."""

import math

from ebmt.fast.conditional import short_mass
from ebmt.fast.jit import inlined
from ebmt.fast.normal import mills, mills_anywhere, mills_pair
from ebmt.fast.table import Table


@inlined
def above(p: Table, x: float, u: float) -> float:
    """Return ∫f from u up, divided by f(u)."""
    r, fall = mills_pair(u)
    if abs(x) >= 0.05:
        return (mills_anywhere(u - x) - r - x * fall) / (x * x * fall)
    # That is a Taylor remainder of R, and it cancels for small x. So sum the series.
    before, term, power, total = r, fall, 1.0, 0.0
    for k in range(2, 22):
        before, term = term, (before - u * term) / k
        total += term * power
        power *= x
    return total / fall


@inlined
def below(p: Table, x: float, u: float) -> float:
    """Return ∫f from 0 to u, divided by f(u)."""
    if u * (1 + abs(x)) < 1:
        return short_mass(p, x, u)
    r, fall = mills_pair(u)
    at_0 = math.exp(-u * (x - 0.5 * u)) * (mills_anywhere(x) + mills(0.0) + x)
    return (mills_anywhere(x - u) + r + x * fall - at_0) / (x * x * fall)
