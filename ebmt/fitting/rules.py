"""The procedures. Each rejects the k largest |z|. Every function can be called from a kernel.

`count` gives k, and `cut_between` turns it into a cut-off on |z|. They see the data through:

top
    The largest |z|, in decreasing order, as a contiguous float64 array.
floor
    A bound on the rest: no |z| left out of `top` is above it, or tied with one in `top`.
    It is 0 if nothing is left out.
n, large_p
    The number of values, and of those with p > 1/2, that is |z| < MEDIAN. Both are floats.
most
    A bound on k, which only BH and "guarded" use. n is always right. A step-up rule can turn
    on values far down the list, so without a better bound BH needs every p-value up to the
    level. If K is a bound, so is the number of |z| ≥ ``needed_floor(..., K)``.
ranks, known
    Optional. For binned data, where an entry of `top` stands for many equal values, ranks[i] is
    the number of values in top[: i + 1]; k then counts entries. `known` holds the ℓ-values of
    the first entries, which spares SC from working them out at every level.

`count` returns MORE if the answer could depend on a value that was left out: lower the floor and
call it again. `needed_floor` is low enough at once, except for SC, where it is a first guess.
A method is passed as its index in METHODS.
"""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from ebmt.fast.densities import log_G_bar
from ebmt.fast.jit import kernel
from ebmt.fast.normal import Phi_bar
from ebmt.fast.shares import l_value, m_value, q_value
from ebmt.fast.table import Table

METHODS = ("guarded", "EBayesL", "EBayesq", "EBayesq.0", "EBayesq.hybrid", "MCI", "SC", "BH")
GUARDED, EBAYES_L, EBAYES_Q, EBAYES_Q0, HYBRID, MCI, SC, BH = range(len(METHODS))
MORE = -1
MEDIAN = 0.6744897501960817  # of |z| under the null

# The kinds of value. numba would compile a kernel again for each Python int.
_L, _Q, _M, _P = cast(Sequence[int], np.arange(4))
_SAFETY = 1 + 1e-9  # far more than the rounding error of a value


@kernel
def omega(p: Table, n: float) -> float:
    """Return ω_n, the ŵ up to which EBayesq.0 rejects nothing; 0 where log log n ≤ 0."""
    if n <= math.e:
        return 0.0
    return math.log(math.log(n)) / (n * math.exp(log_G_bar(p, math.sqrt(2.1 * math.log(n)))))


@kernel
def _value(p: Table, kind: int, x: float, w: float) -> float:
    if kind == _L:
        return l_value(p, x, w)
    if kind == _Q:
        return q_value(p, x, w)
    return m_value(p, x, w) if kind == _M else 2 * Phi_bar(x)


@kernel
def _test(p: Table, method: int, level: float, w: float, n: float) -> tuple[int, float]:
    """Return the kind of value that a method looks at, and the largest that passes by itself."""
    if method in (EBAYES_L, SC):
        return _L, level
    if method == MCI:
        return _M, np.nextafter(level, 0.0)
    if method == BH:
        return _P, 1.0
    if method in (EBAYES_Q0, HYBRID) and w <= omega(p, n):
        return _P, level / n if method == HYBRID else -1.0
    return _Q, level


@kernel
def _step(method: int, level: float, n: float, large_p: float, k: float) -> float:
    """Return the largest k-th smallest p-value that lets a step-up rule reject k."""
    return level * k / n if method == BH else min(level * k / (2 * (1 + large_p)), 0.5)


@kernel
def _passing(p: Table, kind: int, bound: float, w: float, top: np.ndarray, stop: int) -> int:
    """Return how many of top[:stop] have a value of at most `bound`."""
    start = 0
    while start < stop:
        middle = (start + stop) // 2
        if _value(p, kind, top[middle], w) <= bound:
            start = middle + 1
        else:
            stop = middle
    return start


@kernel
def _crossing(p: Table, kind: int, bound: float, w: float, tolerance: float) -> tuple[float, float]:
    """Return close |z| on either side of where a value falls to `bound`: failing, then passing."""
    if _value(p, kind, 0.0, w) <= bound:
        return 0.0, 0.0
    low, high = 0.0, 4.0
    while _value(p, kind, high, w) > bound:
        low, high = high, high * high
        if high == math.inf:
            return high, high
    while high - low > tolerance * high:
        middle = 0.5 * (low + high)
        if _value(p, kind, middle, w) <= bound:
            high = middle
        else:
            low = middle
    return low, high


@kernel
def _rank(ranks: np.ndarray | None, k: int) -> float:
    """Return how many values the first k entries stand for."""
    if ranks is None:
        return float(k)
    return ranks[k - 1] if k > 0 else 0.0


@kernel
def _running_mean(
    p: Table,
    level: float,
    w: float,
    band: np.ndarray,
    slack: float,
    ranks: np.ndarray | None,
    known: np.ndarray | None,
) -> tuple[int, float]:
    """Return SC's count and Σ(level − ℓ). A group of ties is taken whole or not at all."""
    k = 0
    for i in range(len(band)):
        if known is None:
            value = l_value(p, band[i], w)
        else:
            value = known[i] if i < len(known) else l_value(p, band[i], w)
        slack += (level - value) * (_rank(ranks, i + 1) - _rank(ranks, i))
        if slack < 0:
            break
        if i + 1 == len(band) or band[i + 1] < band[i]:
            k = i + 1
    return k, slack


@kernel
def count_band(
    p: Table,
    method: int,
    level: float,
    w: float,
    n: float,
    large_p: float,
    band: np.ndarray,
    above: float,
    slack: float,
    ranks: np.ndarray | None = None,
    known: np.ndarray | None = None,
) -> tuple[int, float]:
    """Apply a method to a stretch of the decreasing |z|, which follows `above` larger ones.

    Return how many of them it rejects, unless a later band has a rejection, and the `slack` to
    pass on. That starts at 0. Once it is negative, no later band has a rejection.
    """
    if method == SC:
        return _running_mean(p, level, w, band, slack, ranks, known)
    kind, bound = _test(p, method, level, w, n)
    k = len(band) if method == BH else _passing(p, kind, bound, w, band, len(band))
    if k < len(band):
        slack = -1.0
    if method in (GUARDED, BH):
        while k > 0:
            bound = _step(method, level, n, large_p, above + _rank(ranks, k))
            if 2 * Phi_bar(band[k - 1]) <= bound:
                break
            bound = _step(method, level, n, large_p, above + _rank(ranks, k - 1))
            k = _passing(p, _P, bound, w, band, k - 1)
    return k, slack


@kernel
def count(
    p: Table,
    method: int,
    level: float,
    w: float,
    n: float,
    large_p: float,
    top: np.ndarray,
    floor: float,
    most: float,
    ranks: np.ndarray | None = None,
    known: np.ndarray | None = None,
) -> int:
    """Return how many of the largest |z| a method rejects, or MORE."""
    k, slack = count_band(p, method, level, w, n, large_p, top, 0.0, 0.0, ranks, known)
    if floor == 0 or slack < 0:
        return k
    kind, bound = _test(p, method, level, w, n)
    last_step = _step(method, level, n, large_p, most)
    if method in (GUARDED, BH) and 2 * Phi_bar(floor) > _SAFETY * last_step:
        return k
    return MORE if _value(p, kind, floor, w) <= _SAFETY * (bound + slack) else k


@kernel
def _nominal_cut(
    p: Table, method: int, level: float, w: float, n: float, large_p: float, k: float, short: float
) -> float:
    """Return the least |z| that passes a method's tests at rank k.

    If `short` is positive, return one that surely fails, and is at most that fraction lower.
    """
    safety, tolerance, side = (_SAFETY**2, short, 0) if short > 0 else (1.0, 3e-16, 1)
    kind, bound = _test(p, method, level, w, n)
    x = _crossing(p, kind, bound * safety, w, tolerance)[side]
    if method in (GUARDED, BH):
        bound = _step(method, level, n, large_p, k)
        x = max(x, _crossing(p, _P, bound * safety, w, tolerance)[side])
    return x


@kernel
def needed_floor(
    p: Table, method: int, level: float, w: float, n: float, large_p: float, most: float
) -> float:
    """Return a floor that settles `count`. For SC, whose mean ℓ-value is the level, a guess."""
    if method == SC:
        level = math.sqrt(math.sqrt(level))
    return min(_nominal_cut(p, method, level, w, n, large_p, most, 1e-3), 1e300)


@kernel
def cut_between(
    p: Table,
    method: int,
    level: float,
    w: float,
    n: float,
    large_p: float,
    k: float,
    rejected: float,
    spared: float,
) -> float:
    """Return a cut-off that the smallest `rejected` |z| reaches and the largest `spared` does not.

    It is the method's own boundary, moved where rounding puts an observation on the wrong side.
    SC has none, so it gets its smallest rejected |z|. If an infinite |z| is spared, no number
    will do, and the cut-off is NaN.
    """
    if method == SC and k > 0:
        return rejected
    if spared == math.inf:
        return math.nan
    x = _nominal_cut(p, method, level, w, n, large_p, max(k, 1.0), 0.0)
    return min(max(x, np.nextafter(spared, math.inf)), rejected)
