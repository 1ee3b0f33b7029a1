"""A procedure applied to a whole data set, sorting only the values that it might reject."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ebmt.fast.table import Table
from ebmt.fast.threads import BLOCK
from ebmt.fitting import rules
from ebmt.fitting.procedures import Procedure, Test
from ebmt.fitting.rules import CLOSED, Rule
from ebmt.fitting.scan import Scan, between, count_above, count_large_p, probes

_BANDS = 8  # a band holds about this fraction of the data at most, which bounds the memory
_PROBES = 1024  # values sampled to place the bands' edges


class Decision(NamedTuple):
    """How many values a procedure rejects, and the |z| on either side of its cut."""

    k: int
    rejected: float  # the smallest; NaN if there is none
    spared: float  # the largest that was looked at; −1 if there is none


_NOTHING = Decision(0, math.nan, -1.0)


def rule_for(p: Table, data: Scan, w: float, procedure: Procedure, level: float) -> Rule:
    """Return what a procedure asks of these data at a level."""
    large_p = count_large_p(data, procedure.largest_p(level))
    return rules.prepare(p, procedure.codes, level, w, float(data.n), float(large_p))


def _edges(z: np.ndarray, high: float, low: float) -> list[float]:
    """Return decreasing |z| that split (low, high] into bands of bounded size."""
    if len(z) <= BLOCK:
        return [high, low]
    sample, step = between(probes(z, _PROBES), low, high), _PROBES // _BANDS
    return sorted({high, *sample[step::step].tolist(), low}, reverse=True)


def _extend(
    before: Decision, p: Table, rule: Rule, band: np.ndarray, above: int, total: float
) -> tuple[Decision, float]:
    """Carry a decision on through a band that follows `above` larger values."""
    found, total = rules.count_band(p, rule, band, float(above), total, None, None)
    spared = band.item(found) if found < len(band) else -1.0
    if found:
        return Decision(above + found, band.item(found - 1), spared), total
    return Decision(before.k, before.rejected, max(before.spared, spared)), total


def _descend(decision: Decision, total: float, data: Scan, p: Table, rule: Rule) -> Decision:
    """Go on down from the top: SC needs the sum of all the ℓ-values before its cut."""
    guess = min(data.floor, rules.needed_floor(p, rule))
    above = len(data.top)
    for stretch in (data.floor, guess), (guess, -1.0):
        for high, low in pairwise(_edges(data.z, *stretch)):
            band = between(data.z, low, high)
            decision, total = _extend(decision, p, rule, band, above, total)
            if total == CLOSED:
                return decision
            above += len(band)
    return decision


def _ascend(decision: Decision, data: Scan, p: Table, rule: Rule) -> Decision:
    """Come up from the floor: the other rules stop at the lowest band that has a rejection."""
    floor = rules.needed_floor(p, rule) or -1.0
    if floor >= data.floor:
        return decision
    lower = _NOTHING
    for low, high in pairwise(reversed(_edges(data.z, data.floor, floor))):
        above = len(data.top) if high == data.floor else count_above(data.z, high)
        found, _ = _extend(lower, p, rule, between(data.z, low, high), above, 0.0)
        if found.k:
            return found._replace(spared=max(found.spared, lower.spared))
        lower = found
    return decision._replace(spared=max(decision.spared, lower.spared))


def decide(p: Table, data: Scan, rule: Rule) -> Decision:
    """Apply a rule."""
    decision, total = _extend(_NOTHING, p, rule, data.top, 0, 0.0)
    if total == CLOSED or data.floor < 0:
        return decision
    if rule.test == Test.MEAN_L:
        return _descend(decision, total, data, p, rule)
    return _ascend(decision, data, p, rule)


def threshold(p: Table, rule: Rule, made: Decision) -> float:
    """Return the cut-off on |z| of a rule that has `made` this decision."""
    rejected = made.rejected if made.k else math.inf
    return rules.cut_between(p, rule, float(made.k), rejected, made.spared)
