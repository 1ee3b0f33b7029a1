"""The paper's functions for users: checked arguments in, values in the same form out."""

import math
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ebmt.arguments import within
from ebmt.fast import densities, moments, shares, thresholds, values, weights
from ebmt.fast.arrays import Kernel, apply
from ebmt.fast.panels import along_depth, along_x, tabulated
from ebmt.fast.table import table
from ebmt.fast.wide import Wide
from ebmt.forms.containers import has_mask, read
from ebmt.forms.elementwise import elementwise
from ebmt.slabs import CAUCHY, Slab

# A float for scalar arguments, else an array of their common shape, masks and labels.
Floats = Any

_quiet = np.errstate(all="ignore")


def _real(name: str, value: ArrayLike) -> np.ndarray:
    return within(name, value, "[-inf, inf]")


def _of_x(kernel: Kernel, x: ArrayLike, slab: Slab) -> Floats:
    return along_x(kernel, table(slab), _real("x", x))[()]


def _from_log(kernel: Kernel, x: ArrayLike, slab: Slab) -> Floats:
    return tabulated(lambda x: np.exp(apply(kernel, table(slab), x)), _real("x", x))[()]


@_quiet
def _log_value(kernel: Kernel, x: ArrayLike, w: ArrayLike, slab: Slab) -> Floats:
    w = within("w", w, "[0, 1]")
    return along_x(kernel, table(slab), _real("x", x), np.log(w) - np.log1p(-w))[()]


def _value(fill: Kernel, kernel: Kernel, x: ArrayLike, w: ArrayLike, slab: Slab) -> Floats:
    x, w = _real("x", x), within("w", w, "[0, 1]")
    if w.ndim:
        return apply(kernel, table(slab), x, w)
    return shares.at_one_weight(fill, table(slab), x, float(w))[()]


@_quiet
def _log_weight(w: ArrayLike, domain: str) -> np.ndarray:
    return np.log(within("w", w, domain))


@_quiet
def _moment(kernel: Kernel, slab: Slab, *arguments: np.ndarray) -> Wide:
    return weights.moment(kernel, table(slab), *arguments)


@elementwise
def log_gamma(x: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The logarithm of :func:`gamma`, finite where γ underflows."""
    return _of_x(densities.log_gamma, x, slab)


@elementwise
def log_g(x: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The logarithm of :func:`g`, finite where g underflows."""
    return _of_x(densities.log_g, x, slab)


@elementwise
def log_G_bar(x: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The logarithm of :func:`G_bar`, finite where Ḡ underflows."""
    return _of_x(densities.log_G_bar, x, slab)


@elementwise
def log_g_minus(x: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The logarithm of :func:`g_minus`, finite where g₋ underflows."""
    return _of_x(densities.log_g_minus, x, slab)


@elementwise
def log_ratio(x: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The log likelihood ratio log(g/φ)(x) = log(1 + β(x)), finite where β overflows."""
    return _of_x(densities.log_ratio, x, slab)


@elementwise
def gamma(x: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The slab's density γ(x).

    Examples
    --------
    >>> import ebmt
    >>> ebmt.gamma([0, 2], ebmt.Laplace(0.5)).round(6)
    array([0.25   , 0.09197])
    """
    return _from_log(densities.log_gamma, x, slab)


@elementwise
def g(x: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The density g = γ⋆φ of an observation whose mean is drawn from the slab."""
    return _from_log(densities.log_g, x, slab)


@elementwise
def G_bar(x: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The upper tail Ḡ(x) of g, for any real x."""
    return _from_log(densities.log_G_bar, x, slab)


@elementwise
def g_minus(x: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The part g₋(x) of g(x) that comes from negative means."""
    return _from_log(densities.log_g_minus, x, slab)


@elementwise
def beta(x: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """β(x) = g(x)/φ(x) − 1. It is inf where that exceeds float64; see :func:`log_ratio`."""
    return _of_x(densities.beta, x, slab)


@elementwise
def log_l_value(x: ArrayLike, w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The logarithm of :func:`l_value`, finite where that underflows."""
    return _log_value(values.log_l_value, x, w, slab)


@elementwise
def log_q_value(x: ArrayLike, w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The logarithm of :func:`q_value`, finite where that underflows."""
    return _log_value(values.log_q_value, x, w, slab)


@elementwise
def log_m_value(x: ArrayLike, w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The logarithm of :func:`m_value`, finite where that underflows."""
    return _log_value(values.log_m_value, x, w, slab)


@elementwise
def l_value(x: ArrayLike, w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The ℓ-value: the posterior probability that θ = 0, given X = x.

    Parameters
    ----------
    x : array_like
        The observation, on the scale of a z-score.
    w : array_like
        The prior weight of the slab, in [0, 1].
    slab : Slab

    Examples
    --------
    >>> import ebmt
    >>> ebmt.l_value([3, 5], w=0.01).round(6)
    array([0.909168, 0.009139])
    """
    return _value(shares.fill_l_values, shares.l_value, x, w, slab)


@elementwise
def q_value(x: ArrayLike, w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The q-value: the posterior probability that θ = 0, given that X is as far out as x.

    The arguments are those of :func:`l_value`.
    """
    return _value(shares.fill_q_values, shares.q_value, x, w, slab)


@elementwise
def m_value(x: ArrayLike, w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The m-value: the smaller of the posterior probabilities of θ ≥ 0 and of θ ≤ 0.

    The arguments are those of :func:`l_value`.
    """
    return _value(shares.fill_m_values, shares.m_value, x, w, slab)


@elementwise
def r(w: ArrayLike, t: ArrayLike) -> Floats:
    """r(w, t) = wt/((1 − w)(1 − t)), for w and t in [0, 1)."""
    w, t = within("w", w, "[0, 1)"), within("t", t, "[0, 1)")
    return w / (1 - w) * (t / (1 - t))


@elementwise
def xi(u: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """ξ(u), the inverse of φ/g on (0, (φ/g)(0)]. An ℓ-value is at most t beyond ξ(r(w, t)).

    Examples
    --------
    >>> import ebmt
    >>> threshold = ebmt.xi(ebmt.r(w=0.01, t=0.05))
    >>> print(f"{threshold:.4f} {ebmt.l_value(threshold, 0.01):.4f}")
    4.6028 0.0500
    """
    p = table(slab)
    u = within("u", u, f"(0, {p['top'][0]}]")
    return along_depth(thresholds.xi_from_log, slab, u, partial(apply, thresholds.xi, p))[()]


@elementwise
def zeta(w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """ζ(w), the positive x with β(x) = 1/w, for w in (0, 1]."""
    return along_depth(thresholds.zeta_from_log, slab, within("w", w, "(0, 1]"))[()]


@elementwise
def chi(u: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """χ(u), the inverse of Φ̄/Ḡ on (0, 1]. A q-value is at most t beyond χ(r(w, t))."""
    return along_depth(thresholds.chi_from_log, slab, within("u", u, "(0, 1]"))[()]


@elementwise
def xi_from_log(log_u: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """:func:`xi` from log u, for u below the range of float64."""
    p = table(slab)
    return apply(thresholds.xi_from_log, p, within("log_u", log_u, f"(-inf, {-p['log_ratio_0']}]"))[
        ()
    ]


@elementwise
def zeta_from_log(log_w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """:func:`zeta` from log w, for w below the range of float64.

    Examples
    --------
    >>> import ebmt, math
    >>> print(f"{ebmt.zeta_from_log(-100_000 * math.log(10)):.4f}")
    678.6333
    """
    return apply(thresholds.zeta_from_log, table(slab), within("log_w", log_w, "(-inf, 0]"))[()]


@elementwise
def chi_from_log(log_u: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """:func:`chi` from log u, for u below the range of float64."""
    return apply(thresholds.chi_from_log, table(slab), within("log_u", log_u, "(-inf, 0]"))[()]


@elementwise
def m_tilde(w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """m̃(w) = −E₀ β(X, w): how hard one null observation pulls the score down. w is in [0, 1].

    Examples
    --------
    >>> import ebmt
    >>> print(f"{ebmt.m_tilde(0.001):.10f}")
    0.1828203051
    """
    return np.asarray(_moment(moments.m_tilde, slab, _log_weight(w, "[0, 1]")))[()]


@elementwise
def m1(mu: ArrayLike, w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """m₁(μ, w), the mean of β(X, w) when X is N(μ, 1). w is in [0, 1]; at 0 it can be inf."""
    return np.asarray(_moment(moments.m1, slab, _real("mu", mu), _log_weight(w, "[0, 1]")))[()]


@elementwise
def m2(mu: ArrayLike, w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """m₂(μ, w), the mean of β(X, w)² when X is N(μ, 1). It nears 1/w²; see :func:`log_m2`."""
    return np.asarray(_moment(moments.m2, slab, _real("mu", mu), _log_weight(w, "[0, 1]")))[()]


@elementwise
def log_m2(mu: ArrayLike, w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """The logarithm of :func:`m2`, finite where that overflows."""
    return _moment(moments.m2, slab, _real("mu", mu), _log_weight(w, "[0, 1]")).log()[()]


@elementwise
@_quiet
def f_n(u: ArrayLike, w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """f_n(u), the mean ℓ-value of a null with q-value at most u, for u in (0, 1], w in (0, 1)."""
    u = within("u", u, "(0, 1]")
    return np.asarray(weights.f_n(table(slab), u, _log_weight(w, "(0, 1)")))[()]


def _solved(result: np.ndarray, otherwise: str) -> Floats:
    if np.isnan(result).any():
        raise ValueError(otherwise)
    return result[()]


@elementwise
@_quiet
def w0(n: ArrayLike, M: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """w₀, the root of n·w·m̃(w) = M, equation (66). It exists for M in (0, n·m̃(1)]."""
    log_target = np.log(within("M", M, "(0, inf)")) - np.log(within("n", n, "(0, inf)"))
    root = np.exp(weights.log_w0(table(slab), log_target))
    return _solved(root, f"M must be in (0, n·m̃(1)], where m̃(1) = {m_tilde(1, slab):.6g}")


@elementwise
@_quiet
def w_star(n: ArrayLike, s: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """w*, the root of s = (n − s)·w·m̃(w): where ŵ settles when s signals are very strong.

    Examples
    --------
    >>> import ebmt
    >>> print(f"{ebmt.w_star(n=1e7, s=1e4):.10f}")
    0.0049066837
    """
    n, s = within("n", n, "(0, inf)"), within("s", s, "(0, inf)")
    root = np.exp(weights.log_w0(table(slab), np.log(s / (n - s))))
    top = m_tilde(1, slab)
    return _solved(root, f"s must be in (0, {top / (1 + top):.6g}·n]; beyond that w* is above 1")


@_quiet
def _balance(n: ArrayLike, theta: ArrayLike, nu: ArrayLike, sign: int, slab: Slab) -> np.ndarray:
    if has_mask(theta):
        flat, _, layout = read("theta", theta)
        theta = flat if layout.mask is None else flat[~layout.mask]
    theta = _real("theta", theta)
    means, counts = np.unique(abs(theta[theta != 0]), return_counts=True)
    if not means.size:
        raise ValueError("theta must hold at least one non-zero mean")
    nulls = within("n", n, f"({counts.sum()}, inf)") - counts.sum()
    nulls = nulls * (1 + sign * within("nu", nu, "(0, 1)"))
    parts = [Wide(count / nulls) for count in counts]
    return np.exp(weights.log_balance(table(slab), parts, list(means)))


@elementwise
def w1(n: ArrayLike, M: ArrayLike, theta: ArrayLike, nu: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """w₁, the root in [w₀, 1) of Σ m₁(θᵢ, w) = (1 − ν)(n − σ₀)m̃(w), equation (73).

    Parameters
    ----------
    n, M : array_like
        As for :func:`w0`.
    theta : array_like
        The means. Only the σ₀ non-zero ones count, and they do not broadcast.
    nu : array_like
        ν, in (0, 1).
    slab : Slab
    """
    root = _balance(n, theta, nu, -1, slab)
    root = np.where((w0(n, M, slab) <= root) & (root < 1), root, math.nan)
    return _solved(root, "theta gives (73) no root in [w₀, 1): it is too weak or too dense")


@elementwise
def w2(n: ArrayLike, theta: ArrayLike, nu: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """w₂, the root in [0, 1) of the equation of :func:`w1` with 1 + ν for 1 − ν, equation (74)."""
    root = _balance(n, theta, nu, 1, slab)
    return _solved(np.where(root < 1, root, math.nan), "theta gives (74) no root in [0, 1)")


@elementwise
@_quiet
def u_star(t: ArrayLike, w: ArrayLike, slab: Slab = CAUCHY) -> Floats:
    """u*, the root of u·f_n(u) = t: the FDR that Heuristic 1 predicts for SC at level t."""
    root = weights.u_star(table(slab), within("t", t, "(0, 1)"), _log_weight(w, "(0, 1)"))
    return _solved(root, "t must be in (0, f_n(1)] for this w")
