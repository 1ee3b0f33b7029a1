"""The passes over the z-scores: one to summarise them, and others to pick out a range of |z|."""

import math
from dataclasses import dataclass

import numpy as np

from ebmt.fast.densities import log_ratio
from ebmt.fast.jit import kernel
from ebmt.fast.table import BULK, Table
from ebmt.fast.threads import BLOCK, by_block
from ebmt.fitting import score
from ebmt.fitting.rules import MEDIAN

CENTRE = 2.0  # up to here most values are nulls, even in dense data
_FEW = 1000  # so many values cost less to handle one by one than to avoid


@dataclass(slots=True)
class Scan:
    """What one pass learns. Missing values are NaN in z, and count nowhere."""

    z: np.ndarray  # flat, float64 or float32, and the fit's own
    panels: np.ndarray  # the power sums of score.py
    top: np.ndarray  # every |z| above `floor`, in decreasing order
    floor: float  # inf if the tail is too long to keep
    n: int
    zeros: int
    large_p: int  # how many have |z| < MEDIAN
    central: int  # how many have |z| < CENTRE
    central_negative: int


@kernel
def _negated_between(z: np.ndarray, low: float, high: float) -> np.ndarray:
    """Return −|z| where low < |z| ≤ high. Sorting that puts the largest |z| first."""
    out, k = np.empty(len(z) + 1), np.uint64(0)
    for i in range(len(z)):
        # No branch: it would be mispredicted at every hit.
        size = abs(z[i])
        out[k] = -size
        k += np.uint64((size > low) & (size <= high))
    return out[:k]


@kernel
def _census(z: np.ndarray, sums: np.ndarray) -> tuple[int, int, int, int, int]:
    """Add the bulk to `sums`, and return the counts of a Scan."""
    n = zeros = large_p = central = central_negative = 0
    for i in range(len(z)):
        size = abs(z[i])
        n += size >= 0
        zeros += size == 0
        large_p += size < MEDIAN
        central += size < CENTRE
        central_negative += (size < CENTRE) & (z[i] < 0)
    score.add_bulk(sums, z)
    return n, zeros, large_p, central, central_negative


@kernel
def _mark(z: np.ndarray, cut: float, out: np.ndarray) -> None:
    for i in range(len(z)):
        out[i] = abs(z[i]) >= cut


def _decreasing(negated: np.ndarray) -> np.ndarray:
    negated.sort()
    return np.negative(negated, out=negated)


def scan(values: np.ndarray, own: bool) -> Scan:
    """Summarise flat z-scores. Unless they are the fit's `own`, copy them on the way."""
    z = values if own else np.empty(len(values), "f4" if values.dtype.char == "f" else "f8")
    floor = -1.0 if len(z) <= _FEW else BULK

    def task(block: slice) -> tuple[np.ndarray, np.ndarray | None, tuple[int, ...]]:
        part, panels = z[block], np.zeros((score.PANELS, score.POWERS))
        if not own:
            part[:] = values[block]
        counts = _census(part, panels[0])
        top = _decreasing(_negated_between(part, floor, math.inf))
        if len(z) > _FEW:
            score.add_tail(panels, top)
        return panels, np.negative(top) if len(top) <= BLOCK // 8 else None, counts

    blocks = by_block(task, len(z))
    panels, tails, counts = zip(*blocks, strict=True)
    if any(tail is None for tail in tails):
        top, floor = np.empty(0), math.inf
    else:
        top = _decreasing(np.concatenate(tails))
    return Scan(z, sum(panels[1:], panels[0]), top, floor, *map(sum, zip(*counts, strict=True)))


def between(z: np.ndarray, low: float, high: float) -> np.ndarray:
    """Return the |z| in (low, high], in decreasing order."""
    parts = by_block(lambda block: _negated_between(z[block], low, high).copy(), len(z))
    return _decreasing(np.concatenate(parts))


def reaching(z: np.ndarray, cut: float) -> np.ndarray:
    """Return |z| ≥ cut."""
    out = np.empty(len(z), bool)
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
