"""The Laplace slab's posterior density f, given X = x and θ ≠ 0: its masses over f(u)."""

import math

from ebmt.fast.conditional import short_mass
from ebmt.fast.jit import inlined
from ebmt.fast.normal import mills_anywhere
from ebmt.fast.table import Table


@inlined
def above(p: Table, x: float, u: float) -> float:
    """Return ∫f from u up, divided by f(u)."""
    return mills_anywhere(u - x + p.a)


@inlined
def below(p: Table, x: float, u: float) -> float:
    """Return ∫f from 0 to u, divided by f(u)."""
    centre = x - p.a
    if u * (1 + abs(centre)) < 1:
        return short_mass(p, x, u)
    start = math.exp(-u * (centre - 0.5 * u))
    return mills_anywhere(centre - u) - start * mills_anywhere(centre)
