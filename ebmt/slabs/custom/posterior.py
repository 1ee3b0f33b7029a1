"""A custom slab's posterior density f, given X = x and θ ≠ 0: its masses over f(u)."""

import math

from ebmt.fast.conditional import mass
from ebmt.fast.jit import inlined
from ebmt.fast.table import Table


@inlined
def above(p: Table, x: float, u: float) -> float:
    """Return ∫f from u up, divided by f(u)."""
    return mass(p, x, u, math.inf, u)


@inlined
def below(p: Table, x: float, u: float) -> float:
    """Return ∫f from 0 to u, divided by f(u)."""
    return mass(p, x, 0.0, u, u)
