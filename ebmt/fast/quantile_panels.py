"""One posterior quantile for many observations.

At a fixed weight the quantile rises with x. It is 0 over one interval and analytic outside it, so
on a short panel a polynomial matches it to rounding error. That is checked panel by panel; the
other panels, and those where the quantile is too near 0 for relative accuracy, are solved directly.
"""

import numpy as np

from ebmt.fast.densities import series
from ebmt.fast.jit import kernel
from ebmt.fast.quantile import quantile
from ebmt.fast.table import Table
from ebmt.fast.threads import by_block

_EDGE, _PER_UNIT, _TERMS = 24, 8, 8  # panels cover |x| < _EDGE
_PANELS = 2 * _EDGE * _PER_UNIT

# Chebyshev nodes on a panel, as offsets from its middle in panel widths.
_NODES = 0.5 * np.cos(np.pi * (np.arange(_TERMS) + 0.5) / _TERMS)
_TO_POWERS = np.linalg.inv(np.vander(_NODES, increasing=True))


@kernel
def _panels(p: Table, w: float, prob: float) -> tuple[np.ndarray, float, float]:
    """Return each panel's coefficients (NaN if it has none), and an interval where all is 0."""
    coefficients = np.full((_PANELS, _TERMS), np.nan)
    low, high = np.inf, -np.inf
    values = np.empty(_TERMS)
    right = quantile(p, -float(_EDGE), w, prob)
    for j in range(_PANELS):
        start = j / _PER_UNIT - _EDGE
        left, right = right, quantile(p, start + 1 / _PER_UNIT, w, prob)
        if left == right == 0:
            low, high = min(low, start), start + 1 / _PER_UNIT
        elif left > 0.02 or right < -0.02:
            for i in range(_TERMS):
                values[i] = quantile(p, start + (0.5 + _NODES[i]) / _PER_UNIT, w, prob) - left
            c = coefficients[j]
            for k in range(_TERMS):
                c[k] = left if k == 0 else 0.0
                for i in range(_TERMS):
                    c[k] += _TO_POWERS[k, i] * values[i]
            # The error of a Chebyshev interpolant peaks at the ends.
            error = abs(series(c, -0.5, _TERMS) - left) + abs(series(c, 0.5, _TERMS) - right)
            if not error < 1e-13 * min(abs(left), abs(right)):
                c[0] = np.nan
    return coefficients, low, high


@kernel
def _fill(
    p: Table,
    x: np.ndarray,
    w: float,
    prob: float,
    panels: tuple[np.ndarray, float, float],
    out: np.ndarray,
) -> None:
    coefficients, low, high = panels
    for i in range(len(x)):
        u = 0.0
        if not low <= x[i] <= high:
            u = np.nan
            if abs(x[i]) < _EDGE - 1:
                scaled = x[i] * _PER_UNIT
                whole = np.floor(scaled)
                u = series(coefficients[int(whole) + _PANELS // 2], scaled - whole - 0.5, _TERMS)
            if np.isnan(u):
                u = quantile(p, x[i], w, prob)
        out[i] = u


def at_one_weight(p: Table, x: np.ndarray, w: float, prob: float) -> np.ndarray:
    """Return `quantile` for each x, in x's shape."""
    panels, flat, out = _panels(p, w, prob), x.reshape(-1), np.empty(x.size)

    def task(block: slice) -> None:
        _fill(p, np.require(flat[block], np.float64, ["C", "A", "W"]), w, prob, panels, out[block])

    by_block(task, x.size)
    return out.reshape(x.shape)
