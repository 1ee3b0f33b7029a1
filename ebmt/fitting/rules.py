"""A procedure of the table, applied to sorted data. Every function can be called from a kernel.

Each procedure rejects the k largest |z|. `count_band` finds k, and `cut_between` a cut-off on |z|.

Every comparison has the form "the level that this value needs ≤ the level", and what a value
needs does not rise with its |z| or its rank, even by rounding. `adjusted` reports those same
needs, which is why an adjusted value is at most t exactly where the procedure rejects at t.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from ebmt.fast.densities import log_G_bar
from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import Phi_bar
from ebmt.fast.shares import l_value, m_value, q_value
from ebmt.fast.table import Table
from ebmt.fitting.procedures import Codes, StepUp, Test

MEDIAN = 0.6744897501960817  # of |z| under the null
CLOSED = math.inf  # as a running total of ℓ-values: no smaller |z| can be rejected

_GRID = 64.0  # adding and subtracting this rounds |z| to a multiple of 2^−46
_NUDGE = 2.0**-45
_SUMMED = 100  # from here the series for a harmonic number is exact to rounding
_ROUGHLY = 1e-3  # how far below its cut-off a search for candidates may start


class Rule(NamedTuple):
    """A procedure at one level, on one data set. Counts are floats, since n may be 1e100."""

    test: int  # the Test that is in force at this weight
    step_up: int
    level: float
    w: float
    n: float
    nulls: float  # as in StepUp; for the guard, without the factor 1/(1 − λ)


@inlined
def omega_point(n: float) -> float:
    """Return the x at which ω_n takes Ḡ."""
    return math.sqrt(2.1 * math.log(n))


@inlined
def omega_given(n: float, G_bar: float) -> float:
    """Return ω_n from that value of Ḡ; 0 where log log n ≤ 0."""
    return math.log(math.log(n)) / (n * G_bar) if n > math.e else 0.0


@kernel
def omega(p: Table, n: float) -> float:
    """Return ω_n, the ŵ up to which EBayesq.0 rejects nothing."""
    return omega_given(n, math.exp(log_G_bar(p, omega_point(n))))


@kernel
def p_value(x: float) -> float:
    """Return the two-sided p-value of x ≥ 0, too low by a relative about 3e-14·(1 + x).

    On the grid a step in x outweighs the rounding errors, so p never rises with x. The nudge keeps
    a p-value that was turned into a z-score from coming back above itself, and failing p ≤ t·k/n.
    """
    return 2 * Phi_bar((x + min(x, 1.0) * _NUDGE + _GRID) - _GRID)


@kernel
def _harmonic(n: float) -> float:
    if n < _SUMMED:
        total = 0.0
        for k in range(int(n), 0, -1):
            total += 1 / k
        return total
    v = 1 / (n * n)
    return math.log(n) + np.euler_gamma + 0.5 / n - v * (1 / 12 - v * (1 / 120 - v / 252))


@register_jitable  # Python runs this as it stands: to call a kernel would cost more than the work
def prepare(p: Table, codes: Codes, level: float, w: float, n: float, large_p: float) -> Rule:
    """Return a procedure's rule for n values, of which `large_p` have a p-value above its λ."""
    test, fallback, step_up = int(codes["test"]), int(codes["fallback"]), int(codes["step_up"])
    if fallback != test and w <= omega(p, n):
        test = fallback
    nulls = n
    if step_up == StepUp.GUARD:
        nulls = 1 + large_p
    elif step_up == StepUp.STOREY:
        nulls = 2 * (1 + large_p)
    elif step_up == StepUp.BY:
        nulls = n * _harmonic(n)
    return Rule(test, step_up, level, w, n, nulls)


@kernel
def _own_need(p: Table, rule: Rule, x: float) -> float:
    """Return the least level at which x passes the test by itself."""
    test = rule.test
    if test == Test.Q:
        return q_value(p, x, rule.w)
    if test in (Test.L, Test.MEAN_L):
        return l_value(p, x, rule.w)
    if test == Test.M:
        return np.nextafter(m_value(p, x, rule.w), 1.0)
    if test == Test.BONFERRONI:
        return rule.n * p_value(x)
    return 0.0 if test == Test.ALWAYS else 1.0


@inlined
def rank_need(step_up: int, nulls: float, p: float, k: float) -> float:
    """Return the least level at which the k-th smallest p-value passes a step-up rule."""
    need = p * nulls / k
    if step_up == StepUp.GUARD:  # solve t·(1 − λ) = need, where λ = min(t, 1/2), and ask p ≤ λ
        need = max(p, 2 * need / (1 + math.sqrt(max(1 - 4 * need, 0.0))))
    return 1.0 if p > 0.5 and step_up in (StepUp.STOREY, StepUp.GUARD) else need


@kernel
def _passes(p: Table, rule: Rule, x: float, k: float) -> bool:
    """Whether x passes the test and, unless k is 0, the step-up rule at the rank k."""
    stepping = k > 0 and rule.step_up != StepUp.NONE
    if stepping and rank_need(rule.step_up, rule.nulls, p_value(x), k) > rule.level:
        return False
    return _own_need(p, rule, x) <= rule.level


@kernel
def _passing(p: Table, rule: Rule, band: np.ndarray, stop: int, k: float) -> int:
    """Return how many of band[:stop] would pass at the rank k."""
    start = 0
    while start < stop:
        middle = (start + stop) // 2
        if _passes(p, rule, band[middle], k):
            start = middle + 1
        else:
            stop = middle
    return start


@kernel
def _crossing(p: Table, rule: Rule, k: float, tolerance: float) -> tuple[float, float]:
    """Return close |z| that fail and pass at the rank k: neighbours, if `tolerance` is 0."""
    if _passes(p, rule, 0.0, k):
        return 0.0, 0.0
    low, high = 0.0, 4.0
    while not _passes(p, rule, high, k):
        low, high = high, high * high
        if high == math.inf:
            return high, high
    while high - low > tolerance * high and np.nextafter(low, high) < high:
        middle = 0.5 * (low + high)
        if _passes(p, rule, middle, k):
            high = middle
        else:
            low = middle
    return low, high


@inlined
def _rank(ranks: np.ndarray | None, k: int) -> float:
    """Return how many values the first k entries stand for."""
    if ranks is None:
        return float(k)
    return ranks[k - 1] if k > 0 else 0.0


@kernel
def count_band(
    p: Table,
    rule: Rule,
    band: np.ndarray,
    above: float,
    total: float,
    ranks: np.ndarray | None,
    known: np.ndarray | None,
) -> tuple[int, float]:
    """Apply a rule to a stretch of the decreasing |z|, which follows `above` larger ones.

    Return how many of them it rejects, unless a later band has a rejection, and the `total` to
    pass on: the sum of SC's ℓ-values so far, which starts at 0, or CLOSED.

    In binned data an entry stands for many equal values. Then ranks[i] is the number of values in
    band[: i + 1], and the result counts entries. `known` may hold the first entries' ℓ-values.
    """
    k = 0
    if rule.test == Test.MEAN_L:
        for i in range(len(band)):
            if known is None:
                value = l_value(p, band[i], rule.w)
            else:
                value = known[i] if i < len(known) else l_value(p, band[i], rule.w)
            total += value * (_rank(ranks, i + 1) - _rank(ranks, i))
            if total / (above + _rank(ranks, i + 1)) > rule.level:
                return k, CLOSED
            if i + 1 == len(band) or band[i + 1] < band[i]:  # ties are taken whole or not at all
                k = i + 1
        return k, total
    k = _passing(p, rule, band, len(band), 0.0)
    if k < len(band):
        total = CLOSED
    if rule.step_up != StepUp.NONE:
        # What fails at the rank k fails at every lower rank, so k can jump.
        while k > 0 and not _passes(p, rule, band[k - 1], above + _rank(ranks, k)):
            k = _passing(p, rule, band, k - 1, above + _rank(ranks, k - 1))
    return k, total


@kernel
def needed_floor(p: Table, rule: Rule) -> float:
    """Return a |z| at and below which nothing is rejected, or 0. For SC it is only a guess."""
    level = rule.level**0.25 if rule.test == Test.MEAN_L else rule.level
    wider = Rule(rule.test, rule.step_up, level, rule.w, rule.n, rule.nulls)
    return min(_crossing(p, wider, rule.n, _ROUGHLY)[0], 1e300)


@kernel
def own_cut(p: Table, codes: Codes, level: float, w: float, n: float) -> float:
    """Return the least |z| that a thresholding procedure rejects at the weight w; inf if none."""
    return _crossing(p, prepare(p, codes, level, w, n, 0.0), 0.0, 0.0)[1]


@kernel
def cut_between(p: Table, rule: Rule, k: float, rejected: float, spared: float) -> float:
    """Return a cut-off that the smallest `rejected` |z| reaches and the largest `spared` does not.

    It is the rule's own boundary at k rejections. SC has none, so it gets its smallest rejected
    |z|. If an infinite |z| is spared, no number will do, and the cut-off is NaN.
    """
    if rule.test == Test.MEAN_L and k > 0:
        return rejected
    if spared == math.inf:
        return math.nan
    x = _crossing(p, rule, max(k, 1.0), 0.0)[1]
    return min(max(x, np.nextafter(spared, math.inf)), rejected)


@kernel
def z_of_p(bound: float) -> float:
    """Return the least |z| whose p-value is at most `bound`, to the bit."""
    low, high = 0.0, _GRID
    while np.nextafter(low, high) < high:
        middle = 0.5 * (low + high)
        low, high = (low, middle) if p_value(middle) <= bound else (middle, high)
    return high if bound < 1 else 0.0
