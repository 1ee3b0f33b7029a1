"""Many integrals at once, in logarithms, since a tail may be exp(−1e300)."""

from collections.abc import Callable

import numpy as np

from ebmt.fast.lobatto import lobatto
from ebmt.slabs.custom.curves import Curve

# Lobatto's rule. With a node at each end, a peak at the edge of a wide piece is not overlooked.
_ROOTS, _WIDTHS = lobatto(13)
_NODES, _WEIGHTS = (1 + (_ROOTS - _ROOTS[::-1]) / 2) / 2, _WIDTHS / 2  # on [0, 1]
_HALVINGS = 60  # after which a piece is below the rounding of its ends

LogIntegrand = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _rule(f: LogIntegrand, rows: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Return the log of each piece's integral, and how far the log of its integrand varies."""
    width = high - low
    values = f(rows[:, None], np.minimum(low[:, None] + width[:, None] * _NODES, high[:, None]))
    top = np.maximum(values.max(axis=1), -np.finfo(float).max)
    total = top + np.log(np.exp(values - top[:, None]) @ _WEIGHTS * width)
    return np.array([total, top - values.min(axis=1)])


@np.errstate(all="ignore")
def log_integrals(f: LogIntegrand, knots: np.ndarray) -> np.ndarray:
    """Return log ∫ exp f(i, t) dt over the span of each row i of increasing knots."""
    rows, columns = np.nonzero(knots[:, 1:] > knots[:, :-1])
    low, high = knots[rows, columns], knots[rows, columns + 1]
    whole, settled = _rule(f, rows, low, high)[0], np.full(len(knots), -np.inf)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        left, left_range = _rule(f, rows, low, middle)
        right, right_range = _rule(f, rows, middle, high)
        both, totals = np.logaddexp(left, right), settled.copy()
        np.logaddexp.at(totals, rows, both)
        size = abs(totals[rows])
        rounding = 1e-15 * (4 + size) * (2 + np.arcsinh(size))  # that of a curve's value
        share = np.exp(np.minimum(np.maximum(both, whole) - totals[rows], 0))
        split = abs(both - whole) * share > rounding
        # Logarithms past 1e15 hide a factor 2 in their rounding, and with it a peak between nodes.
        coarse = np.maximum(left_range, right_range) > 1000 * rounding
        split |= (rounding > 0.1) & coarse & (both > totals[rows] - rounding)
        if not split.any():
            break
        np.logaddexp.at(settled, rows[~split], both[~split])
        rows, whole = np.tile(rows[split], 2), np.r_[left[split], right[split]]
        low, high = np.r_[low[split], middle[split]], np.r_[middle[split], high[split]]
    return totals


def log_beyond(curve: Curve) -> float:
    """Return the log of the mass past a curve's end, were it to go on straight in s."""
    fall = -1 - curve.rise(curve.end)
    return float(curve(curve.end) + curve.end - np.log(fall)) if fall > 0 else np.inf


def log_tails(curve: Curve, s: np.ndarray) -> np.ndarray:
    """Return the log of the integral over x of a curve's density, from each s up."""
    # Whole panels are summed once, from the far end.
    ends = np.c_[np.r_[curve.edges[:-1], s], np.r_[curve.edges[1:], s]]
    panels = len(curve.coefficients)
    following = np.minimum(np.searchsorted(curve.edges, s, "right"), panels)
    ends[panels:, 1] = curve.edges[following]
    parts = log_integrals(lambda _, t: curve(t) + t, ends)
    from_edges = np.logaddexp.accumulate(np.r_[log_beyond(curve), parts[panels - 1 :: -1]])[::-1]
    return np.logaddexp(parts[panels:], from_edges[following])
