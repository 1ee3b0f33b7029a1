"""A procedure applied to a whole data set, sorting only the values that it might reject."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ebmt.fast.table import Table
from ebmt.fast.threads import BLOCK
from ebmt.fitting import rules
from ebmt.fitting.inputs import number
from ebmt.fitting.scan import Scan, between

_BY_NAME = {name.lower(): method for method, name in enumerate(rules.METHODS)}
_BANDS = 8  # a band holds about this fraction of the data at most, which bounds the memory

_Setting = tuple[Table, int, float, float, float, float]  # how every rule's arguments begin


class Decision(NamedTuple):
    """How many values a procedure rejects, and the |z| on either side of its cut."""

    k: int
    rejected: float  # the smallest; NaN if there is none
    spared: float  # the largest that was looked at; −1 if there is none


def procedure(level: Any, method: Any) -> tuple[int, float]:
    """Return a method's index in `rules.METHODS` and its level, or say what is wrong."""
    index = _BY_NAME.get(method.lower()) if isinstance(method, str) else None
    if index is None:
        raise ValueError(f"method must be one of {', '.join(rules.METHODS)}; got {method!r:.60}")
    value = number(level)
    if index == rules.MCI and not 0 < value < 0.5:
        raise ValueError(f"level must be a number in (0, 0.5) for MCI; got {level!r:.60}")
    if not 0 < value < 1:
        raise ValueError(f"level must be a number in (0, 1), such as 0.05; got {level!r:.60}")
    return index, value


def _bands(z: np.ndarray, low: float, high: float) -> Iterator[np.ndarray]:
    """Yield the |z| in (low, high] in decreasing order, a band at a time."""
    if len(z) > BLOCK:
        # Multiples of the golden ratio fall in step with no pattern in the data.
        places = np.arange(1024) * ((math.sqrt(5) - 1) / 2) % 1 * len(z)
        sample = between(z[places.astype(int)], low, high)
        for edge in sample[1024 // _BANDS :: 1024 // _BANDS].tolist():
            if edge < high:
                yield between(z, edge, high)
                high = edge
    yield between(z, low, high)


def _candidates(data: Scan, setting: _Setting) -> Iterator[np.ndarray]:
    """Yield bands of decreasing |z|, down to the last value that the method could reject."""
    yield data.top
    if data.floor < 0:
        return
    floor = min(data.floor, rules.needed_floor(*setting, float(data.n)) or -1.0)
    if floor < data.floor:
        yield from _bands(data.z, floor, data.floor)
    if setting[1] == rules.SC and floor >= 0:
        yield from _bands(data.z, -1.0, floor)


def _setting(p: Table, data: Scan, w: float, method: int, level: float) -> _Setting:
    return p, method, level, w, float(data.n), float(data.large_p)


def decide(p: Table, data: Scan, w: float, method: int, level: float) -> Decision:
    """Apply a procedure."""
    setting = _setting(p, data, w, method, level)
    k, rejected, spared, above, slack = 0, math.nan, -1.0, 0, 0.0
    for band in _candidates(data, setting):
        found, slack = rules.count_band(*setting, band, float(above), slack, None, None)
        if found:
            k, rejected, spared = above + found, band.item(found - 1), -1.0
        if found < len(band):
            spared = max(spared, band.item(found))
        if slack < 0:
            break
        above += len(band)
        del band  # before the next is gathered
    return Decision(k, rejected, spared)


def threshold(p: Table, data: Scan, w: float, method: int, level: float) -> float:
    """Return a procedure's cut-off on |z|."""
    k, rejected, spared = decide(p, data, w, method, level)
    setting = _setting(p, data, w, method, level)
    return rules.cut_between(*setting, float(k), rejected if k else math.inf, spared)
