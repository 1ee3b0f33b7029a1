"""A procedure applied to a whole data set, sorting only the values that it might reject."""

import math
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ebmt.fast.table import Table
from ebmt.fast.threads import BLOCK
from ebmt.fitting import rules
from ebmt.fitting.inputs import number
from ebmt.fitting.scan import Scan, between, count_above

_BY_NAME = {name.lower(): method for method, name in enumerate(rules.METHODS)}
_BANDS = 8  # a band holds about this fraction of the data at most, which bounds the memory

_Setting = tuple[Table, int, float, float, float, float]  # how every rule's arguments begin


class Decision(NamedTuple):
    """How many values a procedure rejects, and the |z| on either side of its cut."""

    k: int
    rejected: float  # the smallest; NaN if there is none
    spared: float  # the largest that was looked at; −1 if there is none


_NOTHING = Decision(0, math.nan, -1.0)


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


def _edges(z: np.ndarray, high: float, low: float) -> list[float]:
    """Return decreasing |z| that split (low, high] into bands of bounded size."""
    if len(z) <= BLOCK:
        return [high, low]
    # Multiples of the golden ratio fall in step with no pattern in the data.
    places = np.arange(1024) * ((math.sqrt(5) - 1) / 2) % 1 * len(z)
    sample = between(z[places.astype(int)], low, high)
    return sorted({high, *sample[1024 // _BANDS :: 1024 // _BANDS].tolist(), low}, reverse=True)


def _setting(p: Table, data: Scan, w: float, method: int, level: float) -> _Setting:
    return p, method, level, w, float(data.n), float(data.large_p)


def _extend(
    before: Decision, setting: _Setting, band: np.ndarray, above: int, slack: float
) -> tuple[Decision, float]:
    """Carry a decision on through a band that follows `above` larger values."""
    found, slack = rules.count_band(*setting, band, float(above), slack, None, None)
    spared = band.item(found) if found < len(band) else -1.0
    if found:
        return Decision(above + found, band.item(found - 1), spared), slack
    return Decision(before.k, before.rejected, max(before.spared, spared)), slack


def _descend(decision: Decision, slack: float, data: Scan, setting: _Setting) -> Decision:
    """Go on down from the top: SC needs the sum of all the ℓ-values before its cut."""
    guess = min(data.floor, rules.needed_floor(*setting, float(data.n)))
    above = len(data.top)
    for stretch in (data.floor, guess), (guess, -1.0):
        for high, low in pairwise(_edges(data.z, *stretch)):
            band = between(data.z, low, high)
            decision, slack = _extend(decision, setting, band, above, slack)
            if slack < 0:
                return decision
            above += len(band)
    return decision


def _ascend(decision: Decision, data: Scan, setting: _Setting) -> Decision:
    """Come up from the floor: the other rules stop at the lowest band that has a rejection."""
    floor = rules.needed_floor(*setting, float(data.n)) or -1.0
    if floor >= data.floor:
        return decision
    lower = _NOTHING
    for low, high in pairwise(reversed(_edges(data.z, data.floor, floor))):
        above = len(data.top) if high == data.floor else count_above(data.z, high)
        found, _ = _extend(lower, setting, between(data.z, low, high), above, 0.0)
        if found.k:
            return found._replace(spared=max(found.spared, lower.spared))
        lower = found
    return decision._replace(spared=max(decision.spared, lower.spared))


def decide(p: Table, data: Scan, w: float, method: int, level: float) -> Decision:
    """Apply a procedure."""
    setting = _setting(p, data, w, method, level)
    decision, slack = _extend(_NOTHING, setting, data.top, 0, 0.0)
    if slack < 0 or data.floor < 0:
        return decision
    if method == rules.SC:
        return _descend(decision, slack, data, setting)
    return _ascend(decision, data, setting)


def threshold(p: Table, data: Scan, w: float, method: int, level: float, made: Decision) -> float:
    """Return the cut-off on |z| of a procedure that has `made` this decision."""
    k, rejected, spared = made
    setting = _setting(p, data, w, method, level)
    return rules.cut_between(*setting, float(k), rejected if k else math.inf, spared)
