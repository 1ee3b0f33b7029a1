"""Integrals over the posterior of θ given X = x and θ ≠ 0, for any slab, from log γ alone.

The density is proportional to φ(x − u)γ(scale·u). A rule is laid outwards from its peak, in pieces
that are halved until a polynomial fits. It need not be log-concave, and may have kinks.
"""

import math
from typing import Any

import numpy as np
from numpy.polynomial import legendre

from ebmt.fast.densities import log_gamma, slope
from ebmt.fast.jit import compiler, kernel
from ebmt.fast.lobatto import lobatto
from ebmt.fast.table import Table

# Lobatto's nodes include a piece's ends, so the fit cannot overlook a narrow peak of γ at 0.
_SIZE = 21
_NODES, _WEIGHTS = lobatto(_SIZE)
_TOP_TERMS = np.linalg.inv(legendre.legvander(_NODES, _SIZE - 1))[-2:].copy()
_SHORT_NODES, _SHORT_WEIGHTS = legendre.leggauss(8)

_MISFIT = 1e-8  # of the polynomial. Where the density is smooth, the rule's error is its square.
_FIRST_STEP, _GROWTH = 3.5, 1.5  # two steps take φ down by more than _NEGLIGIBLE
_NEGLIGIBLE = 37.0  # a fall in the log density that leaves less than a rounding error
_HIDDEN = 28.0  # the same for a peak that nothing has shown, which may then cost 1e-12
_DEPTH = 64  # of halving
_ROOM = 1000 * _SIZE  # nodes of a rule; a smooth slab takes about 100
_EMPTY: Any = np.int64(0)  # numba would compile the kernels again for a literal 0
_FAR = 1e5  # from here on, the law of x − θ changes by less than the digits that x has left


@kernel
def peak(p: Table, x: float, scale: float) -> float:
    """Return roughly where the density would peak if its formula for u > 0 held for every u."""
    return x - p.a * scale if p.a < math.inf else slope(p, x)


@kernel
def _march(
    p: Table,
    scale: float,
    x: float,
    tilt: float,
    start: float,
    end: float,
    rule: np.ndarray,
    n: int,
) -> int:
    """Add the nodes from `start` towards `end`, both ≥ 0, after the first n. Return their number.

    The rule also serves integrands that grow like exp(tilt·(x − u)²/2).
    """
    step = _FIRST_STEP / (1 + 0.5 * abs(peak(p, x, scale) - start))
    curve, side = -0.5 * (1 - tilt), 1.0 if end > start else -1.0
    at_end = curve * (x - end) ** 2 + log_gamma(p, scale * end) if end < math.inf else -math.inf
    goals, logs = np.empty(_DEPTH), np.empty(_SIZE)
    depth, log_total = 0, -math.inf
    while start != end and n + _SIZE <= len(rule):
        if depth == 0:
            goals[0] = start + side * step if step < abs(end - start) else end
            depth, step = 1, step * _GROWTH
        stop = goals[depth - 1]
        half, top = 0.5 * (stop - start), -math.inf
        for k in range(_SIZE):
            u = start + half * (1 + _NODES[k])
            at_u = log_gamma(p, scale * u)
            logs[k] = curve * (x - u) ** 2 + at_u
            rule[n + k, 0] = u
            rule[n + k, 1] = at_u - 0.5 * (x - u) ** 2 + math.log(abs(half) * _WEIGHTS[k])
            top = max(top, logs[k])
        mass = odd = even = 0.0
        for k in range(_SIZE):
            value = math.exp(logs[k] - top)
            mass += _WEIGHTS[k] * value
            odd, even = odd + _TOP_TERMS[0, k] * value, even + _TOP_TERMS[1, k] * value
        log_size = top + math.log(abs(half))
        # Large logarithms bring rounding errors that no halving removes.
        allowed = (_MISFIT + 1e-14 * abs(top)) * max(mass, math.exp(log_total - log_size))
        if abs(odd) + abs(even) > allowed and depth < _DEPTH:
            goals[depth] = start + half
            depth += 1
            continue
        log_total = np.logaddexp(log_total, log_size + math.log(mass))
        start, n, depth = stop, n + _SIZE, depth - 1
        if not max(logs[-1], at_end) + math.log(step) > log_total - _NEGLIGIBLE:
            # This may be a valley. Even the slab's whole mass, further on, must count for little.
            nearest = max(side * (start - x), 0.0)
            if not curve * nearest**2 - math.log(scale) > log_total - _HIDDEN:
                break
            step *= _GROWTH**2
    return n


@compiler(inline="always")
def _cover(
    p: Table, scale: float, x: float, tilt: float, low: float, high: float, rule: np.ndarray, n: int
) -> int:
    start = min(max(peak(p, x, scale), low), high)
    n = _march(p, scale, x, tilt, start, high, rule, n)
    return _march(p, scale, x, tilt, start, low, rule, n)


@kernel
def mass(p: Table, x: float, low: float, high: float, u: float) -> float:
    """Return the density's integral from low ≥ 0 to high, divided by its value at u."""
    rule, at_u, total = np.empty((_ROOM, 2)), log_gamma(p, u) - 0.5 * (x - u) ** 2, 0.0
    for k in range(_cover(p, 1.0, x, 0.0, low, high, rule, _EMPTY)):
        total += math.exp(rule[k, 1] - at_u)
    return total


@kernel
def short_mass(p: Table, x: float, u: float) -> float:
    """Return `mass` from 0 to u, where closed forms cancel: γ is smooth, and u·(log f)′ < 1."""
    at_u, total = log_gamma(p, u), 0.0
    for k in range(len(_SHORT_NODES)):
        v = 0.5 * u * (1 + _SHORT_NODES[k])
        rise = (v - u) * (x - 0.5 * (u + v)) + log_gamma(p, v) - at_u
        total += _SHORT_WEIGHTS[k] * math.exp(rise)
    return 0.5 * u * total


@kernel
def noise_law(p: Table, scale: float, x: float, tilt: float) -> tuple[float, np.ndarray]:
    """Return x, and rows of a node for θ and its log probability.

    A very large x is brought nearer first, which leaves the law of the noise x − θ as it is,
    unless the slab's tail is lighter than exponential.
    """
    x = math.copysign(min(abs(x), _FAR + (2 * p.a * scale if p.a < math.inf else 0.0)), x)
    rule = np.empty((_ROOM, 2))
    first = _cover(p, scale, x, tilt, 0.0, math.inf, rule, _EMPTY)
    n = _cover(p, scale, -x, tilt, 0.0, math.inf, rule, first)
    top, total = -math.inf, 0.0
    for k in range(n):
        top = max(top, rule[k, 1])
    for k in range(n):
        rule[k, 0] *= 1 if k < first else -1
        rule[k, 1] -= top
        total += math.exp(rule[k, 1])
    log_total = math.log(total)
    for k in range(n):
        rule[k, 1] -= log_total
    return x, rule[:n]


@kernel
def sd(p: Table, x: float, scale: float) -> float:
    """Return the standard deviation of θ given x and θ ≠ 0."""
    _, rule = noise_law(p, scale, x, 0.0)
    mean = variance = 0.0
    for k in range(len(rule)):
        rule[k, 1] = math.exp(rule[k, 1])
        mean += rule[k, 1] * rule[k, 0]
    for k in range(len(rule)):
        variance += rule[k, 1] * (rule[k, 0] - mean) ** 2
    return math.sqrt(variance)
