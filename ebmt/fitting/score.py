"""The weight ŵ, from a summary of the data. The functions are kernels, for other kernels to call.

The bulk, |z| ≤ BULK, is summarised by POWERS power sums. They depend on neither the slab nor w,
and the sums of two samples add up. The tail is kept as values, with optional multiplicities::

    sums = np.zeros(POWERS)
    add_bulk(sums, z)                      # skips the tail and NaN; sums[0] counts the bulk
    w = weight(p, sums, tail, ONCE, 1 / n)  # or an array of multiplicities in place of ONCE

On the bulk, β(z, w) is a polynomial in z² to rounding error, for every w in [0, 1]: its poles
stay about 2π from the real axis. So the sums turn into POWERS pseudo-observations with the same
score. `weight` is `bulk_terms`, `tail_terms` and `solve` in a row; call those to reuse terms.
A long tail can be summarised likewise, in panels of z² as wide as the bulk (`add_tail`).
Counts are floats, so n may be 1e100, and only w times the score is formed, so w may be 1e-100.
"""

import math

import numpy as np

from ebmt.fast.densities import beta, bulk_growth
from ebmt.fast.jit import compiler, inlined, kernel
from ebmt.fast.table import BULK, Table

POWERS = 32  # sums[k] = Σ y^k, where y = 2(z/BULK)² − 1
ONCE = np.empty(0)  # as multiplicities: each value counts once
PANELS = 32  # panel j holds j < (z/BULK)² ≤ j + 1, so the bulk is panel 0
FAR = BULK * math.sqrt(PANELS)

LEAST_BETA = 1e-12 - 1  # if β rounded to −1, the score would be infinite at w = 1

_SCALE = 2 / BULK**2
_RUN = 1024  # values summed at a time: they stay in the first-level cache
_SWEEP = 8  # sums kept at a time: more would not fit in the 16 registers of AVX2

# A loop that sums can only be vectorised if its terms may be reordered.
_summing = compiler(fastmath={"contract", "reassoc"})


def _chebyshev_coefficients() -> np.ndarray:
    """Return the matrix whose entry (j, k) is the coefficient of y^j in T_k(y)."""
    c = np.eye(POWERS)
    for k in range(2, POWERS):
        c[:, k] = 2 * np.roll(c[:, k - 1], 1) - c[:, k - 2]
    return c


_ANGLES = np.pi * (np.arange(POWERS) + 0.5) / POWERS
_NODES = BULK * np.cos(_ANGLES / 2)
_TO_MOMENTS = _chebyshev_coefficients()
_TO_COUNTS = np.cos(np.outer(np.arange(POWERS), _ANGLES)) * (2 / POWERS)
_TO_COUNTS[0] /= 2


@_summing
def _add_panel(sums: np.ndarray, z: np.ndarray, panel: float) -> None:
    """Add the values that are not beyond this panel. None may lie before it."""
    end, centre = BULK * math.sqrt(panel + 1), 2 * panel + 1
    ys, powers = np.empty(_RUN), np.empty(_RUN)
    for start in range(0, len(z), _RUN):
        run = z[start : start + _RUN]
        for i in range(len(run)):
            x = np.float64(run[i])
            inside = abs(x) <= end
            ys[i] = _SCALE * x * x - centre if inside else 0.0
            powers[i] = 1.0 if inside else 0.0
        for k in range(0, POWERS, _SWEEP):
            s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = 0.0
            for i in range(len(run)):
                y, power = ys[i], powers[i]  # y^k
                square = y * y
                s0, s1, power = s0 + power, s1 + power * y, power * square
                s2, s3, power = s2 + power, s3 + power * y, power * square
                s4, s5, power = s4 + power, s5 + power * y, power * square
                s6, s7, powers[i] = s6 + power, s7 + power * y, power * square
            for j, total in enumerate((s0, s1, s2, s3, s4, s5, s6, s7)):
                sums[k + j] += total


@kernel
def add_bulk(sums: np.ndarray, z: np.ndarray) -> None:
    """Add to `sums` the values of the contiguous array z that lie in the bulk."""
    _add_panel(sums, z, 0.0)


@kernel
def add_tail(panels: np.ndarray, top: np.ndarray) -> None:
    """Add decreasing |z| to the sums of their panels. Those in the bulk or past FAR are skipped."""
    stop = 0
    for j in range(PANELS, 0, -1):
        start, edge = stop, BULK * math.sqrt(j)
        while stop < len(top) and top[stop] > edge:
            stop += 1
        if j < PANELS and stop > start:
            _add_panel(panels[j], top[start:stop], float(j))


@inlined
def _pole(beta: float) -> float:
    return 1 / max(beta, LEAST_BETA)


@kernel
def _node_counts(sums: np.ndarray, counts: np.ndarray) -> None:
    """Write the counts at a panel's Chebyshev nodes that have these power sums."""
    for i in range(POWERS):
        counts[i] = 0.0
    # In two steps: the high moments are noisy, and that noise must stay in the high moments.
    for k in range(POWERS):
        moment = 0.0
        for j in range(k % 2, k + 1, 2):
            moment += _TO_MOMENTS[j, k] * sums[j]
        for i in range(POWERS):
            counts[i] += moment * _TO_COUNTS[k, i]


@kernel
def bulk_terms(p: Table, sums: np.ndarray, poles: np.ndarray, counts: np.ndarray) -> None:
    """Write the bulk's pseudo-observations, as 1/β and counts, to the first POWERS places."""
    _node_counts(sums, counts)
    for i in range(POWERS):
        poles[i] = _pole(p.beta_0 + bulk_growth(p, _NODES[i]))


def condense_tail(panels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return values and multiplicities with the score of panels 1 and up. Not for kernels."""
    used = 1 + np.flatnonzero(panels[1:, 0])
    counts = np.empty((len(used), POWERS))
    for j, row in zip(used, counts, strict=True):
        _node_counts(panels[j], row)
    return np.sqrt(BULK**2 * used[:, None] + _NODES**2).ravel(), counts.ravel()


@kernel
def tail_terms(p: Table, z: np.ndarray, poles: np.ndarray) -> None:
    """Write 1/β(z[i]) to poles[i]. The values need not lie in the tail, and may be infinite."""
    for i in range(len(z)):
        poles[i] = _pole(beta(p, z[i]))


@_summing
def _scaled_score(poles: np.ndarray, counts: np.ndarray, w: float) -> tuple[float, float]:
    """Return the sums of w·β(z, w) and of its square."""
    first = second = 0.0
    for i in range(len(poles)):
        term = w / (w + poles[i])
        first += counts[i] * term
        second += counts[i] * term * term
    return first, second


@kernel
def solve(poles: np.ndarray, counts: np.ndarray, w_min: float) -> float:
    """Return the w in [w_min, 1] that maximises Σ counts·log(1 + w/poles)."""
    low, w = max(w_min, 1e-300), 1.0
    if _scaled_score(poles, counts, low)[0] <= 0:
        return w_min
    while w > 30 * low:
        middle = math.sqrt(low) * math.sqrt(w)
        if _scaled_score(poles, counts, middle)[0] < 0:
            w = middle
        else:
            low = middle
    # w times the score is concave, so Newton's method falls to the root from the right.
    for _ in range(200):
        first, second = _scaled_score(poles, counts, w)
        if first >= 0:
            break
        w *= second / (second - first)
        if -first < 1e-14 * second:
            break
    return max(w, low)


@kernel
def weight(
    p: Table, sums: np.ndarray, tail: np.ndarray, multiplicities: np.ndarray, w_min: float
) -> float:
    """Return ŵ in [w_min, 1], for the bulk in `sums` and the other values in `tail`."""
    poles, counts = np.empty(POWERS + len(tail)), np.empty(POWERS + len(tail))
    bulk_terms(p, sums, poles, counts)
    tail_terms(p, tail, poles[POWERS:])
    for i in range(len(tail)):
        counts[POWERS + i] = multiplicities[i] if len(multiplicities) else 1.0
    return solve(poles, counts, w_min)
