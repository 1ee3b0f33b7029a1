"""From the transforms to E[1{T + shift > 0}·proportion], by the trapezoidal rule on Re z = tilt.

T is nearly a count when n is large, and its transform then decays slowly. So the step 1{T > 0} is
blurred, by a kernel of order 8. Every result comes in three blurs, whose spread shows the effect.
"""

import math
from typing import NamedTuple

import numpy as np

from ebmt.fast.jit import inlined, kernel
from ebmt.fast.table import Table
from ebmt.rates.proportions import Cut, cut_at, totals, weighted
from ebmt.rates.terms import Law, Line, Score, law_of, law_on, term, variance
from ebmt.rates.transforms import along_line, at_doublings, log1p

BLURS = np.array([1, 1.22, 1.5])  # as multiples of the sharpest
DEPTH = 17.0  # what the rule folds in from other periods is below e^−DEPTH

_REACH = 8.3  # from this frequency times the blur, the kernel's transform is below 1e-11
_SHIFT_SHARE = 0.7  # T + shift may be no more than the shift, and must stand clear of the blur
_QUIET = 1e-9  # a term this small, beside what is sought, may end the sum
_QUIET_TERMS = 4  # if this many in a row are
_FIRST_TERMS, _MOST_TERMS = 20, 2**15


class Contour(NamedTuple):
    """Where to sample a transform. The tilt is positive to find the event T + shift > 0."""

    tilt: float
    period: float  # in T
    log_bound: float  # Chernoff's, on the probability of that event


@inlined
def _kernel_factor(half_square: complex) -> complex:
    """Return the kernel's transform over e^x, at x = (blur·z)²/2. The product is 1 + O(x⁴)."""
    x = half_square
    return 1 - x * (1 - x * (0.5 - x * (1 / 6)))


@kernel
def blur_at(score: Score, shift: float, sharpness: float) -> float:
    """Return a blur in T that stands for about 1/`sharpness` in log w, or less."""
    return math.hypot(_SHIFT_SHARE * shift, score.pull / math.sqrt(1 + score.pull)) / sharpness


@kernel
def cumulants(
    score: Score, law: Law, shift: float, moving: bool, blur: float, first: float, count: int
) -> np.ndarray:
    """Return bounds on log E e^(c(T + shift)), blurred, at c = first, 2·first and so on.

    If `moving`, one value of any group is left out of T.
    """
    logs, out, c = at_doublings(score, law, first, count), np.empty(count), first
    for i in range(count):
        x = 0.5 * (c * blur * BLURS[-1]) ** 2
        total = c * (score.mean + shift) + x + math.log(_kernel_factor(complex(-x)).real)
        left_out = -math.inf if moving else 0.0
        for k in range(len(score.counts)):
            total += score.counts[k] * logs[i, k]
            if moving and score.counts[k] > 0:
                left_out = max(left_out, -logs[i, k] - c * score.centres[k])
        out[i] = total + left_out
        c *= 2
    return out


@kernel
def doublings(score: Score, law: Law, blur: float) -> tuple[float, int]:
    """Return the least tilt worth trying, and how often to double it before the blur takes over."""
    first = 0.5 / math.sqrt(variance(score, law) + blur * blur + 1)
    return first, int(math.log2(2 * _REACH / (blur * first))) + 1


@kernel
def contour(
    score: Score, law: Law, shift: float, moving: bool, blur: float, sign: float
) -> Contour:
    """Return the shortest period for the event sign·(T + shift) > 0.

    The rule adds e^(−tilt·period) from the period before, and from the period after at most
    e^((tilt − c)·period)·E e^(c(T + shift)), for any c beyond the tilt.
    """
    c, count = doublings(score, law, blur)
    period, log_bound = math.inf, 0.0
    for value in cumulants(score, law, shift, moving, blur, sign * c, count):
        period, log_bound = min(period, (value + 2 * DEPTH) / c), min(log_bound, value)
        c *= 2
    period = max(period, blur)  # it is below 0 for an event too rare to need a contour
    return Contour(sign * DEPTH / period, period, log_bound)


@kernel
def _quiet_terms(
    score: Score, law: Law, period: float, line: Line, shift: float, log_quiet: float
) -> int:
    """Return how many small terms end the sum. A count's transform comes back at 2π."""
    rise, _, log_unit = along_line(score, law, math.inf, line, 2)
    log_size = line.tilt * (score.mean + shift)
    for k in range(len(score.counts)):
        log_size += score.counts[k] * (log_unit[k] + log1p(rise[1, k]).real)
    return _QUIET_TERMS + (0 if log_size < log_quiet else int(min(period, _MOST_TERMS)))


@kernel
def invert(
    p: Table, score: Score, law: Law, cut: Cut, shift: float, blur: float, path: Contour
) -> np.ndarray:
    """Return the means on the contour's event, by blur and proportion; NaN if out of reach."""
    step = 2 * math.pi / path.period
    needed = min(_REACH / (blur * step) + 2, 2.0 * _MOST_TERMS)
    log_quiet = math.log(_QUIET) + path.log_bound
    enough, log_sizes = _QUIET_TERMS, at_doublings(score, law, path.tilt, 1)[0]
    if 2 * math.pi * blur < _REACH and score.pull > 1:
        enough = _quiet_terms(
            score, law, path.period, Line(path.tilt, 2 * math.pi, log_sizes), shift, log_quiet
        )
    values, lifts = np.empty(3, np.complex128), np.empty(len(score.counts), np.complex128)
    # Where the score is a sum of many terms, its own decay ends the sum long before the blur.
    count = int(min(needed, _FIRST_TERMS if score.pull > 30 else 4 * _FIRST_TERMS))
    while count <= _MOST_TERMS:
        line = Line(path.tilt, step * (count - 1), log_sizes)
        fine = law_on(p, score, cut.at, blur, line)
        if len(fine.y) == 0:
            break
        rise, rejected, log_unit = along_line(score, fine, cut.at, line, count)
        sums, quiet = np.zeros((len(BLURS), 3)), 0
        for j in range(count):
            z = complex(path.tilt, j * step)
            log_factor = z * (score.mean + shift)
            log_size, left_out = 0.0, -math.inf if cut.moving else 0.0
            for k in range(len(lifts)):
                log_factor += score.counts[k] * log_unit[k]
                lifts[k], log_psi = -z * score.centres[k] - log_unit[k], log1p(rise[j, k]).real
                log_size += score.counts[k] * log_psi
                if cut.moving and score.counts[k] > 0:
                    left_out = max(left_out, lifts[k].real - log_psi)
            weighted(score.counts, cut, rise[j], rejected[j], log_factor, lifts, values)
            for b in range(len(BLURS)):
                x = 0.5 * (z * blur * BLURS[b]) * (z * blur * BLURS[b])
                factor = np.exp(x) * _kernel_factor(x) / z * (step if j else 0.5 * step)
                for i in range(3):
                    sums[b, i] += (factor * values[i]).real / math.copysign(math.pi, path.tilt)
            quiet = quiet + 1 if log_factor.real + log_size + left_out < log_quiet else 0
            if quiet == enough or j + 2 > needed:
                return sums
        count = int(min(needed, 3 * count))
    return np.full((len(BLURS), 3), math.nan)


class Split(NamedTuple):
    """Means on an event about T, by blur and proportion."""

    values: np.ndarray
    doubt: float  # what the inversion may have lost, as a share of the plain means
    totals: np.ndarray  # the plain means


# Measured against rules with twice the nodes in x and u, and a greater depth.
_INVERSION_ERROR = 5e-7


@kernel
def split(p: Table, score: Score, at: float, moving: bool, sharpness: float, sign: float) -> Split:
    """Return the proportions' means on the event sign·T > 0, for a cut at `at`.

    If the cut is `moving`, return their rates of change as it falls. One value then lies on it.
    """
    shift = term(p, score.log_w, at) if moving else 0.0
    blur, cut = blur_at(score, shift, sharpness), cut_at(score.counts, score.means, at, moving)
    law, plain = law_of(p, score, at, blur), totals(score.counts, cut)
    if len(law.y) == 0:
        return Split(np.full((len(BLURS), 3), math.nan), 0.0, plain)
    path = contour(score, law, shift, moving, blur, 1.0)
    if path.log_bound > -DEPTH:
        lower = contour(score, law, shift, moving, blur, -1.0)
        path = lower if lower.period < path.period or lower.log_bound <= -DEPTH else path
    if path.log_bound <= -DEPTH:
        values, doubt = np.zeros((len(BLURS), 3)), math.exp(path.log_bound)
    else:
        values, doubt = invert(p, score, law, cut, shift, blur, path), _INVERSION_ERROR
    if path.tilt * sign < 0:  # the other event was the cheaper one
        for b in range(len(BLURS)):
            for i in range(3):
                values[b, i] = plain[i] - values[b, i]
    return Split(values, doubt, plain)
