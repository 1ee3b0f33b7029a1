"""A costly function of two variables, on very many points.

The plane is cut into squares. Where a square holds more points than a panel's polynomial has
nodes, the function is needed at those nodes alone: for its values there, or for their sum.
"""

from collections.abc import Callable

import numpy as np

from ebmt.fast.densities import series
from ebmt.fast.jit import kernel
from ebmt.fast.panels import NODES, TERMS, TO_POWERS
from ebmt.fast.threads import by_block

Function = Callable[[np.ndarray, np.ndarray], np.ndarray]

_PER_UNIT = 4  # squares along a unit of either variable
_EDGE = 96  # squares on either side of 0
_SIDE = 2 * _EDGE
_OUTSIDE = _SIDE * _SIDE  # the number of the square that stands for all else, NaN included
# The last Chebyshev term that a fit may have, beside its largest value. Its error is far less.
_LAST_TERM = 1e-8 * 2.0 ** (2 * TERMS - 3)


@kernel
def _locate(x: np.ndarray, y: np.ndarray, squares: np.ndarray) -> None:
    for i in range(len(x)):
        across, up = np.floor(x[i] * _PER_UNIT), np.floor(y[i] * _PER_UNIT)
        inside = (abs(across) < _EDGE) & (abs(up) < _EDGE)
        squares[i] = (up + _EDGE) * _SIDE + across + _EDGE if inside else _OUTSIDE


@kernel
def _offset(x: float) -> float:
    return x * _PER_UNIT - np.floor(x * _PER_UNIT) - 0.5


@kernel
def _add_powers(x: np.ndarray, y: np.ndarray, slots: np.ndarray, sums: np.ndarray) -> None:
    for i in range(len(x)):
        if slots[i] >= 0:
            u, v, first = _offset(x[i]), _offset(y[i]), 1.0
            for j in range(sums.shape[1]):
                power = first
                for k in range(TERMS):
                    sums[slots[i], j, k] += power
                    power *= u
                first *= v


@kernel
def _fill(x: np.ndarray, y: np.ndarray, slots: np.ndarray, c: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(x)):
        total = np.nan
        if slots[i] >= 0:
            u, v, total = _offset(x[i]), _offset(y[i]), 0.0
            for j in range(c.shape[1] - 1, -1, -1):
                total = total * v + series(c[slots[i], j], u, TERMS)
        out[i] = total


class Cells:
    """Flat points (x, y), sorted into squares. With one y for all, the squares are intervals."""

    def __init__(self, x: np.ndarray, y: np.ndarray | float) -> None:
        self._x = np.require(x, np.float64, ["C", "A", "W"])
        self._y = np.full(len(x), y, float)
        plane = np.ndim(y) > 0
        self._heights = self._y if plane else np.zeros(len(x))
        squares = np.empty(len(x), np.intp)
        by_block(lambda b: _locate(self._x[b], self._heights[b], squares[b]), len(x))
        self._along_y = TO_POWERS if plane else np.ones((1, 1))
        crowds = np.bincount(squares, minlength=_OUTSIDE + 1)[:_OUTSIDE]
        crowded = np.flatnonzero(crowds > TERMS * len(self._along_y))
        slot_of = np.full(_OUTSIDE + 1, -1, np.int32)
        slot_of[crowded] = np.arange(len(crowded))
        self._slots = slot_of[squares]
        up, across = (k[:, None, None] - _EDGE + 0.5 for k in np.divmod(crowded, _SIDE))
        self._node_x, self._node_y = np.broadcast_arrays(
            (across + NODES) / _PER_UNIT, (up + NODES[:, None]) / _PER_UNIT if plane else y
        )

    def condensed(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return fewer x and y, and counts with which a smooth function has the same sum."""

        def task(block: slice) -> np.ndarray:
            sums = np.zeros(self._node_x.shape)
            _add_powers(self._x[block], self._heights[block], self._slots[block], sums)
            return sums

        counts = self._along_y.T @ sum(by_block(task, len(self._x))) @ TO_POWERS
        loose = np.flatnonzero(self._slots < 0)
        return (
            np.append(self._node_x, self._x[loose]),
            np.append(self._node_y, self._y[loose]),
            np.append(counts, np.ones(len(loose))),
        )

    @np.errstate(invalid="ignore")
    def interpolated(self, f: Function, floor: float = 0.0) -> np.ndarray:
        """Return f at each point, to about 1e-9 of `floor` or of its size there.

        f is called at the points themselves in a square where no polynomial fits it.
        """
        values = f(self._node_x.ravel(), self._node_y.ravel()).reshape(self._node_x.shape)
        c = self._along_y @ values @ TO_POWERS.T
        last = abs(c[:, 0, -1]) + (abs(c[:, -1, 0]) if c.shape[1] > 1 else 0)
        c[~(last <= _LAST_TERM * np.maximum(abs(values).max(axis=(1, 2)), floor))] = np.nan
        out = np.empty(len(self._x))
        by_block(lambda b: _fill(self._x[b], self._heights[b], self._slots[b], c, out[b]), len(out))
        rest = np.flatnonzero(np.isnan(out))
        out[rest] = f(self._x[rest], self._y[rest])
        return out
