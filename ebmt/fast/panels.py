"""A function of one variable, on very many points.

On a short panel a polynomial matches an analytic function to rounding error, and is some ten times
quicker. That is checked panel by panel, in relative terms. Where it fails, as near a zero or a
kink, and beyond the panels, the function itself is called.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ebmt.fast.arrays import Kernel, apply
from ebmt.fast.densities import series
from ebmt.fast.jit import kernel
from ebmt.fast.table import Table, table
from ebmt.fast.threads import by_block
from ebmt.slabs import Slab

Function = Callable[[np.ndarray], np.ndarray]
Panels = tuple[np.ndarray, float, float]

_EDGE, _PER_UNIT, TERMS = 12, 32, 8  # panels cover |x| < _EDGE
_ENDS = np.arange(-_EDGE * _PER_UNIT, _EDGE * _PER_UNIT + 1) / _PER_UNIT
_MANY = 4 * TERMS * len(_ENDS)  # points, from which the panels repay their cost
_FEW = 2000  # the same for panels that are kept

# Chebyshev nodes on a panel, as offsets from its middle in panel widths.
NODES = 0.5 * np.cos(np.pi * (np.arange(TERMS) + 0.5) / TERMS)
_POINTS = np.r_[_ENDS, (_ENDS[:-1, None] + (0.5 + NODES) / _PER_UNIT).ravel()]
TO_POWERS = np.linalg.inv(np.vander(NODES, increasing=True))


@kernel
def _interpolate(values: np.ndarray) -> Panels:
    """Return each panel's coefficients (NaN if it has none), and an interval where all is 0."""
    coefficients = np.empty((len(_ENDS) - 1, TERMS))
    low, high = np.inf, -np.inf
    for j, c in enumerate(coefficients):
        left, right = values[j], values[j + 1]
        for k in range(TERMS):
            c[k] = 0.0
            for i in range(TERMS):
                c[k] += TO_POWERS[k, i] * (values[len(_ENDS) + j * TERMS + i] - left)
        c[0] += left
        # The error of a Chebyshev interpolant peaks at the ends.
        error = abs(series(c, -0.5, TERMS) - left) + abs(series(c, 0.5, TERMS) - right)
        if left == right == error == 0:
            low, high = low if high == _ENDS[j] else _ENDS[j], _ENDS[j + 1]
        elif not (error < 5e-14 * min(abs(left), abs(right)) and (left > 0) == (right > 0)):
            c[0] = np.nan
    return coefficients, low, high


@kernel
def _fill(panels: Panels, x: np.ndarray, out: np.ndarray) -> np.ndarray:
    """Write what the panels give, and return the positions that they leave open."""
    coefficients, low, high = panels
    rest, count = np.empty(len(x), np.int32), 0
    for i in range(len(x)):
        value = 0.0
        if not low <= x[i] <= high:
            value = np.nan
            if abs(x[i]) < _EDGE:
                whole = np.floor(x[i] * _PER_UNIT)
                row = coefficients[np.uint64(whole + _EDGE * _PER_UNIT)]
                value = series(row, x[i] * _PER_UNIT - whole - 0.5, TERMS)
            rest[count] = i
            count += np.isnan(value)
        out[i] = value
    return rest[:count]


def _evaluate(panels: Panels, places: np.ndarray, f: Function, x: np.ndarray) -> np.ndarray:
    """Return the panels' values at `places`, and f(x) where they have none."""
    flat, arguments, out = places.reshape(-1), x.reshape(-1), np.empty(x.size)

    def task(block: slice) -> None:
        part = np.require(flat[block], np.float64, ["C", "A", "W"])
        if len(rest := _fill(panels, part, out[block])):
            out[block][rest] = f(arguments[block][rest])

    by_block(task, x.size)
    return out.reshape(x.shape)


def tabulated(f: Function, x: np.ndarray) -> np.ndarray:
    """Return f(x), for an elementwise f that is analytic but at a few points."""
    return f(x) if x.size < _MANY else _evaluate(_interpolate(f(_POINTS)), x, f, x)


@lru_cache(maxsize=32)
def _depth_panels(of_log: Kernel, slab: Slab) -> Panels:
    return _interpolate(apply(of_log, table(slab), -np.exp(_POINTS)))


@np.errstate(all="ignore")
def along_depth(of_log: Kernel, slab: Slab, u: np.ndarray, f: Function | None = None) -> np.ndarray:
    """Return a threshold at u from its kernel in log u, by panels in log log(1/u) that are kept.

    `f` is a more exact way to get the values that the panels leave open.
    """
    p = table(slab)
    f = f or (lambda u: apply(of_log, p, np.log(u)))
    return (
        f(u) if u.size < _FEW else _evaluate(_depth_panels(of_log, slab), np.log(-np.log(u)), f, u)
    )


def along_x(function: Kernel, p: Table, x: ArrayLike, *settings: ArrayLike) -> np.ndarray:
    """Broadcast `function(p, x, *settings)`, by panels if only x varies."""

    def at(x: ArrayLike) -> np.ndarray:
        return apply(function, p, x, *settings, grain=1000)

    return at(x) if any(map(np.ndim, settings)) else tabulated(at, np.asarray(x))
