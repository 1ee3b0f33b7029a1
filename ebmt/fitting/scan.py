"""The passes over the z-scores: one to summarise them, and others to pick out a range of |z|."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ebmt.fast.densities import log_ratio
from ebmt.fast.jit import kernel
from ebmt.fast.picking import positions
from ebmt.fast.table import BULK, Table
from ebmt.fast.threads import BLOCK, by_block
from ebmt.fitting import rules, score
from ebmt.fitting.rules import MEDIAN

CENTRE = 2.0  # up to here most values are nulls, even in dense data
_FEW = 1000  # so many values cost less to handle one by one than to avoid
_USUAL = 0.05  # the first pass counts the p-values above this, which spares the guard a second

_Counts = tuple[int, ...]  # the last fields of a Scan

z_of_p = lru_cache(maxsize=64)(rules.z_of_p)


@dataclass(slots=True)
class Scan:
    """What one pass learns. Missing values are NaN in z, and count nowhere."""

    z: np.ndarray  # flat, float64 or float32, and the fit's own
    panels: np.ndarray  # the power sums of score.py; a short tail is only in `top`
    top: np.ndarray  # every |z| above `floor`, in decreasing order
    floor: float  # inf if the tail is too long to keep
    n: int
    zeros: int
    large_p: int  # how many have |z| < MEDIAN
    central: int  # how many have |z| < CENTRE
    central_negative: int
    above_usual: int  # how many have a p-value above _USUAL


@kernel
def _negated_between(z: np.ndarray, low: float, high: float) -> np.ndarray:
    """Return −|z| where low < |z| ≤ high. Sorting that puts the largest |z| first."""
    found = positions(z, low, high)
    out = np.empty(len(found))
    for k, i in enumerate(found):
        out[k] = -abs(z[i])
    return out


@kernel
def _census(
    z: np.ndarray, panels: np.ndarray, floor: float, usual: float
) -> tuple[np.ndarray, _Counts]:
    """Add the bulk to its panel. Return −|z| above the floor, and the counts of a Scan."""
    n = zeros = large_p = central = central_negative = above_usual = 0
    for i in range(len(z)):
        size = abs(z[i])
        n += size >= 0
        zeros += size == 0
        large_p += size < MEDIAN
        central += size < CENTRE
        central_negative += (size < CENTRE) & (z[i] < 0)
        above_usual += size < usual
    score.add_bulk(panels[0], z)
    counts = n, zeros, large_p, central, central_negative, above_usual
    return _negated_between(z, floor, math.inf), counts


@kernel
def _mark(z: np.ndarray, cut: float, out: np.ndarray) -> None:
    for i in range(len(z)):
        out[i] = abs(z[i]) >= cut


@kernel
def _count_reaching(z: np.ndarray, cut: float) -> int:
    count = 0
    for i in range(len(z)):
        count += abs(z[i]) >= cut
    return count


def _decreasing(negated: np.ndarray) -> np.ndarray:
    negated.sort()
    return np.negative(negated, negated)


def _summarise(z: np.ndarray, floor: float) -> tuple[np.ndarray, np.ndarray, _Counts]:
    """Return one block's first panel, which is the bulk, its top and its counts."""
    panels = np.zeros((1, score.POWERS))
    negated, counts = _census(z, panels, floor, z_of_p(_USUAL))
    return panels, _decreasing(negated), counts


def _with_tail(bulk: np.ndarray, top: np.ndarray) -> np.ndarray:
    panels = np.zeros((score.PANELS, score.POWERS))
    panels[:1] = bulk
    score.add_tail(panels, top)
    return panels


def scan(values: np.ndarray, own: bool) -> Scan:
    """Summarise flat z-scores. Unless they are the fit's `own`, copy them on the way."""
    if len(values) <= BLOCK:
        z = values if own else values.astype(float)
        floor = BULK if len(z) > _FEW // 2 else -1.0
        panels, top, counts = _summarise(z, floor)
        return Scan(z, _with_tail(panels, top) if len(top) > _FEW else panels, top, floor, *counts)
    z = values if own else np.empty(len(values), storage(values))

    def task(block: slice) -> tuple[np.ndarray, np.ndarray | None, _Counts]:
        if not own:
            z[block] = values[block]
        panels, top, counts = _summarise(z[block], BULK)
        return _with_tail(panels, top), -top if len(top) <= BLOCK // 8 else None, counts

    sums, tails, tallies = zip(*by_block(task, len(z)), strict=True)
    if any(tail is None for tail in tails):
        top, floor = np.empty(0), math.inf
    else:
        top, floor = _decreasing(np.concatenate(tails)), BULK
    # Summing in pairs keeps the error small over thousands of blocks.
    panels = np.stack(sums, axis=-1).sum(axis=-1)
    return Scan(z, panels, top, floor, *map(sum, zip(*tallies, strict=True)))


def probes(z: np.ndarray, count: int) -> np.ndarray:
    """Return so many of the values, from all over."""
    # Multiples of the golden ratio fall in step with no pattern in the data.
    return z[(np.arange(count) * ((math.sqrt(5) - 1) / 2) % 1 * len(z)).astype(int)]


def storage(values: np.ndarray) -> type:
    """Return the type in which to keep values: float64, or float32 where that halves a lot."""
    return np.float32 if values.dtype.char == "f" and values.size > BLOCK else np.float64


def between(z: np.ndarray, low: float, high: float) -> np.ndarray:
    """Return the |z| in (low, high], in decreasing order."""
    parts = by_block(lambda block: _negated_between(z[block], low, high), len(z))
    return _decreasing(np.concatenate(parts))


def count_above(z: np.ndarray, low: float) -> int:
    """Return how many |z| are above a finite bound."""
    cut = math.nextafter(low, math.inf)
    return sum(by_block(lambda block: _count_reaching(z[block], cut), len(z)))


def count_large_p(data: Scan, bound: float) -> int:
    """Return how many p-values are above a bound."""
    if bound == _USUAL:
        return data.above_usual
    if bound >= 1:
        return 0
    return data.n - count_above(data.z, math.nextafter(z_of_p(bound), 0))


def reaching(z: np.ndarray, cut: float) -> np.ndarray:
    """Return |z| ≥ cut."""
    out = np.empty(len(z), bool)
    if len(z) <= 4 * BLOCK:  # too little work to wake a thread for
        _mark(z, cut, out)
    else:
        by_block(lambda block: _mark(z[block], cut, out[block]), len(z))
    return out


def estimate_weight(p: Table, data: Scan, w_min: float) -> float:
    """Return ŵ."""
    sums = data.panels[0]
    in_tail = data.n - int(sums[0])
    if in_tail <= min(_FEW, len(data.top)):
        return score.weight(p, sums, data.top[:in_tail], score.ONCE, w_min)
    tail, counts = score.condense_tail(data.panels)
    beyond = in_tail - int(data.panels[1:, 0].sum())
    if log_ratio(p, score.FAR) > 70:
        # All that lie beyond have w·β(z, w) = 1, and if there is one, ŵ is at least 1/n.
        far, far_counts = np.array([math.inf]), np.array([float(beyond)])
    else:
        far, far_counts = between(data.z, score.FAR, math.inf), np.ones(beyond)
    return score.weight(p, sums, np.append(tail, far), np.append(counts, far_counts), w_min)
