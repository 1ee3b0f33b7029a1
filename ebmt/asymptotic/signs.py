"""Where on its tail an expansion is negative, and from where on it is not (fact 17).

Far enough out the leading term decides. Up to there the expansion is an explicit function of y,
whose large terms have already cancelled, so a few windows do the work of thousands of boxes.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from flint import arb

from ebmt.asymptotic.expansions import Expansion, merged
from ebmt.asymptotic.intervals import Interval
from ebmt.certified.jets import Unsure

_DOUBLINGS, _SQUARINGS = 16, 64  # so a claim is followed until log y is about 1e20
_WINDOWS = 400
_NARROWEST = 1 + arb(2) ** -9  # the ratio of a window's ends
_PROBES = 24


class Signs(NamedTuple):
    """The expansion is at least 0 from `holds_from` on, and negative at `fails_at`."""

    holds_from: arb | None = None
    fails_at: arb | None = None
    for_good: bool = False  # it is negative from `fails_at` on


def _further(start: arb) -> Iterator[arb]:
    for step in range(_DOUBLINGS + _SQUARINGS):
        yield start
        start = (start * (2 if step < _DOUBLINGS else start)).upper()


def _between(low: arb, high: arb, fraction: float = 0.5) -> arb:
    return min(max((low * (high / low) ** arb(fraction)).mid(), low), high)


def _on(x: Expansion, low: arb, high: arb) -> Interval:
    """Return an interval with the signs of x on a window."""
    try:
        return x.scaled_on(Interval(low, high))
    except Unsure:
        return Interval.of(-1, 1)


def _failure(x: Expansion, low: arb, high: arb) -> arb | None:
    """Look for a negative value: across the window, and just below its top."""
    fractions = [k / _PROBES for k in range(_PROBES)] + [1 - 2.0**-k for k in range(5, 16)]
    points = (_between(low, high, fraction) for fraction in fractions)
    return next((y for y in points if _on(x, y, y).high < 0), None)


def _downwards(x: Expansion, start: arb, far: arb) -> Signs:
    """Carry a proof from `far` down towards the start, one adjoining window at a time."""
    stack = [(start, far)]
    for _ in range(_WINDOWS):
        low, high = stack.pop()
        if _on(x, low, high).low >= 0:
            far = low
        elif high > low * _NARROWEST:
            stack += [(low, middle := _between(low, high)), (middle, high)]
            continue
        if far > low or not stack:
            break
    return Signs(far, _failure(x, start, far) if far > start else None)


def signs(x: Expansion) -> Signs:
    start = arb(x.tail.start).upper()
    if x.is_nonnegative:
        return Signs(start)
    for far in _further(start) if x.lead.sign else [start]:
        with suppress(Unsure):
            found = merged(x.bounds, far).range
            if found.high < 0:
                return Signs(fails_at=far, for_good=True)
            if found.low >= 0:
                return _downwards(x, start, far)
    return Signs()
