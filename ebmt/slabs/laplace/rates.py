"""The posterior when each value has a Laplace slab with a rate of its own.

Given θ ≠ 0 the posterior is N(x − a, 1) on the positive axis and N(x + a, 1) on the negative, with
masses in the ratio R(a − x) : R(a + x).
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from ebmt.fast.jit import Kernel, compiler, inlined, kernel, specialised
from ebmt.fast.normal import (
    SQRT_2PI,
    Phi_bar,
    Phi_bar_inv,
    log_phi,
    log_Phi_bar,
    mills,
    mills_pair,
    softplus,
)
from ebmt.fast.threads import spread
from ebmt.slabs.laplace import fast

# The closed forms cancel near x = 0. Below these, the functions are straight lines through 0.
_SLOPE_FLOOR, _TAIL_FLOOR = 2e-4, 1e-8
_LEAST_RATE, _GREATEST_RATE = 1e-300, 1e150  # float64 still holds γ(0), and the variance

scalar: Kernel  # bound in each copy of the loop


class _Rate(NamedTuple):
    """All that the closed forms read of a slab's record."""

    a: float


class _Masses(NamedTuple):
    """The posterior probabilities of each sign of θ."""

    negative: float
    null: float
    positive: float


@inlined
def _log_null(w: float, log_evidence: float) -> float:
    return 0.0 if w == 0 else -softplus(math.log(w / (1 - w)) + log_evidence)


@kernel
def log_l_value(x: float, a: float, w: float, _: float) -> float:
    """Return log ℓ."""
    return _log_null(w, fast.log_ratio(_Rate(a), abs(x)))


@kernel
def log_q_value(x: float, a: float, w: float, _: float) -> float:
    """Return log q."""
    log_evidence = fast.log_tail_ratio(_Rate(a), max(abs(x), _TAIL_FLOOR))
    return _log_null(w, log_evidence * min(abs(x) / _TAIL_FLOOR, 1.0))


@kernel
def log_m_value(x: float, a: float, w: float, _: float) -> float:
    """Return log m."""
    if w == 0:
        return 0.0
    log_ratio = fast.log_ratio(_Rate(a), abs(x))
    wrong = math.log(1 - w + w * fast.minus_ratio(_Rate(a), abs(x)))
    return min(wrong - np.logaddexp(math.log1p(-w), math.log(w) + log_ratio), 0.0)


@kernel
def G_bar(x: float, a: float, w: float, _: float) -> float:
    """Return Ḡ(x) for x ≥ 0."""
    return Phi_bar(x) + (math.exp(fast.log_excess(_Rate(a), x)) if x > _TAIL_FLOOR else 0.0)


@kernel
def log_marginal(x: float, a: float, w: float, _: float) -> float:
    """Return log((1 − w)φ + wg), or log w at an infinite x."""
    if abs(x) == math.inf:
        return math.log(w)
    return np.logaddexp(math.log1p(-w) + log_phi(x), math.log(w) + fast.log_g(_Rate(a), abs(x)))


@kernel
def evidence(x: np.ndarray, a: np.ndarray, ratio: np.ndarray, climb: np.ndarray) -> None:
    """Write g/φ, and the derivative of log g in log a, which is 1 − a·E(|θ| given x and θ ≠ 0).

    x ≥ 0. An infinite x is a sure signal, and says nothing of the rate.
    """
    for i in range(len(x)):
        far, far_fall = mills_pair(a[i] + x[i])
        near, near_fall = mills_pair(abs(a[i] - x[i]))
        gap, small = x[i] - a[i], 1.0
        if gap > 0:
            small = math.exp(-0.5 * gap * gap)
            near = SQRT_2PI - small * near
            near_fall = small + gap * near
        total = near + small * far
        ratio[i] = 0.5 * a[i] * total / small
        climb[i] = 1 - a[i] * ((near_fall + small * far_fall) / total) if gap < math.inf else 0.0


@kernel
def _masses(x: float, a: float, w: float) -> _Masses:
    log_ratio = fast.log_ratio(_Rate(a), abs(x))
    log_null = _log_null(w, log_ratio)
    slab = -math.expm1(log_null)
    wrong = slab * fast.minus_ratio(_Rate(a), abs(x)) * math.exp(-log_ratio)
    if x >= 0:
        return _Masses(wrong, math.exp(log_null), slab - wrong)
    return _Masses(slab - wrong, math.exp(log_null), wrong)


@kernel
def mean(x: float, a: float, w: float, _: float) -> float:
    """Return E(θ | x)."""
    if w == 0:
        return 0.0
    floor = _SLOPE_FLOOR * max(a, 1.0)
    slope = fast.slope(_Rate(a), max(abs(x), floor)) * min(abs(x) / floor, 1.0)
    return math.copysign(slope * math.expm1(log_l_value(x, a, w, 0.0)), x)


@kernel
def _log_beyond(y: float, u: float) -> float:
    """Return the log of the share beyond u, of N(−y, 1) on the positive axis."""
    if y < 0:
        return log_Phi_bar(y + u) - log_Phi_bar(y)
    y = min(y, 1e300)  # an infinite x leaves no mass on this side
    return math.log(mills(y + u) / mills(y)) - u * (y + 0.5 * u)


@kernel
def cdf(x: float, a: float, w: float, c: float) -> float:
    """Return Π(θ ≤ c | x), for a finite c."""
    if w == 0:
        return 1.0 if c >= 0 else 0.0
    masses = _masses(x, a, w)
    if c < 0:
        return masses.negative * math.exp(_log_beyond(a + x, -c))
    below = -masses.positive * math.expm1(_log_beyond(a - x, c))
    return min(masses.negative + masses.null + below, 1.0)


@kernel
def _positive_quantile(y: float, positive: float, rest: float, under: float, over: float) -> float:
    """Return the u > 0 with these posterior masses under and over it, or 0 if there is none."""
    if not (under > rest if under < 0.5 else over < positive):
        return 0.0
    goal = math.log1p((rest - under) / positive) if under < 0.5 else math.log(over / positive)
    if y < 0:
        return max(Phi_bar_inv(goal + log_Phi_bar(y)) - y, 0.0)
    u = -goal * mills(y)
    for _ in range(30):  # the function is concave, so Newton's method falls to the root
        step = (_log_beyond(y, u) - goal) * mills(y + u)
        u += step
        if not abs(step) > 1e-8 * u:
            break
    return max(u, 0.0)


@kernel
def quantile(x: float, a: float, w: float, prob: float) -> float:
    """Return the posterior quantile of θ at `prob`, in (0, 1)."""
    negative, null, positive = _masses(x, a, w)
    above = _positive_quantile(a - x, positive, negative + null, prob, 1 - prob)
    return above - _positive_quantile(a + x, negative, positive + null, 1 - prob, prob)


def _template(x: np.ndarray, a: np.ndarray, w: float, extra: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(out)):
        out[i] = scalar(x[i], a[i], w, extra[i])  # noqa: F821


@cache
def _loop(function: Kernel) -> Kernel:
    return compiler()(specialised(_template, f"rates.{function.__name__}", {"scalar": function}))


def each(
    function: Kernel,
    x: np.ndarray | float,
    w: float,
    rates: np.ndarray,
    extra: np.ndarray | float = 0.0,
) -> np.ndarray:
    """Return a kernel of this module at each of the flat x and rates."""
    loop, out = _loop(function), np.empty(len(rates))
    x, a, e = (
        np.require(np.broadcast_to(v, out.shape) if np.ndim(v) == 0 else v, float, ["C", "A", "W"])
        for v in (x, rates, extra)
    )
    spread(lambda i, j: loop(x[i:j], a[i:j], float(w), e[i:j], out[i:j]), len(out), 4000)
    return out


@np.errstate(over="ignore")
def on_z(a: float, se: np.ndarray) -> np.ndarray:
    """Return the rates of θ/se, for the rate a of θ."""
    return np.clip(a * se, _LEAST_RATE, _GREATEST_RATE)
