"""m̃, m₁, m₂ and f_n, by Gauss-Legendre panels that shrink towards the integrand's features.

A result is a pair (factor, exponent) that stands for factor·exp(exponent), since m₂ is near 1/w².
"""

import math

import numpy as np

from ebmt.fast import switch
from ebmt.fast.densities import bulk_growth, log_excess, log_ratio, log_tail_ratio, slope
from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import log_phi, mills, softplus
from ebmt.fast.table import BULK, Table
from ebmt.fast.thresholds import chi_from_log, zeta_from_log

Scaled = tuple[float, float]
Prior = tuple[float, float, float]  # log w, w and 1 − w

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(16)
_SMOOTH = 2.5  # a panel this wide resolves a Gaussian
_COARSE = 1e3  # past here the rounding of x shows in g/φ; only a very steep slab gets there
_DEPTH = 62.0  # a Gaussian is cut where its x² has grown by this much: at 3e-14 of its height

# The integrands, on x ≥ 0.
_NULL = 0  # wβ·β(x, w)·2φ(x)
_SHIFT = 1  # β(x, w)·(φ(x − μ) + φ(x + μ) − 2φ(x))
_FIRST = 2  # β(x, w)·(φ(x − μ) + φ(x + μ))
_SECOND = 3  # β(x, w)²·(φ(x − μ) + φ(x + μ))
_LOCAL = 4  # ℓ(x; w)·φ(x)/φ(μ), from μ = χ on


@inlined
def _add(s: Scaled, t: Scaled) -> Scaled:
    if s[1] < t[1]:
        s, t = t, s
    return (s[0] + t[0] * math.exp(t[1] - s[1]), s[1]) if t[1] > -math.inf else s


@inlined
def _terms(p: Table, x: float, nudge: float, prior: Prior) -> tuple[Scaled, Scaled]:
    """Return β and 1/(1 + wβ) at x + nudge, where the nudge is below the rounding of x."""
    log_w, w, null = prior
    if x <= BULK:
        growth = bulk_growth(p, x)
        beta, inverse = p.beta_0 + growth, 1 / (null + w * (p.ratio_0 + growth))
        return (beta, 0.0), (inverse, 0.0)
    log_r = log_ratio(p, x) + (nudge * slope(p, x) if x > _COARSE else 0.0)
    if log_r < 100:
        ratio = math.exp(log_r)
        beta = ratio - 1 if log_r > 0.5 else math.expm1(log_r)
        return (beta, 0.0), (1 / (null + w * ratio), 0.0)
    z = log_w + log_r
    small = math.exp(-abs(z))
    return (1.0, log_r), ((1 / (null + small), 0.0) if z < 0 else (1 / (null * small + 1), -z))


@inlined
def _integrand(p: Table, which: int, x: float, mu: float, prior: Prior) -> Scaled:
    """Return one of the integrands at x."""
    if which == _LOCAL:
        # Here x comes as a distance from χ, which keeps its digits when χ is large.
        _, inverse = _terms(p, mu + x, x - ((mu + x) - mu), prior)
        return prior[2] * inverse[0], inverse[1] - x * (mu + 0.5 * x)
    beta, inverse = _terms(p, x, 0.0, prior)
    # Beyond ζ the two exponents add up to −log w, which is known more exactly.
    factor, exponent = beta[0] * inverse[0], -prior[0] if inverse[1] else beta[1]
    if which == _NULL:
        return 2 * factor * beta[0], exponent + prior[0] + beta[1] + log_phi(x)
    if which == _SHIFT and mu * x < 40:
        log_cosh = math.log1p(2 * math.sinh(0.5 * mu * x) ** 2)
        return 2 * factor * math.expm1(log_cosh - 0.5 * mu * mu), exponent + log_phi(x)
    mirror = 1 + math.exp(-2 * mu * x) if mu * x < 17 else 1.0
    if which == _SECOND:
        return factor * factor * mirror, 2 * exponent + log_phi(x - mu)
    return factor * mirror, exponent + log_phi(x - mu)


@inlined
def _step(x: float, feature: float, width: float) -> float:
    """Return the widest panel from x that a feature of this width allows."""
    return max(width, 0.6 * (feature - x), x - feature)


@inlined
def _sharp(x: float) -> float:
    """Return the width of a feature at x: the poles of β(x, w) lie π/x off the axis."""
    return 2 * math.pi / max(x, _SMOOTH)


@kernel
def _integrate(
    p: Table, which: int, mu: float, log_w: float, zeta: float, start: float, end: float
) -> Scaled:
    null = -math.expm1(log_w)
    prior = log_w, math.exp(log_w), null
    total = (0.0, -math.inf)
    x = start
    while x < end:
        step = min(_step(x, start, _sharp(start)), _step(x, zeta, _sharp(zeta)))
        step = min(step, _step(x, mu, _SMOOTH), _step(x, p.bend, _SMOOTH))
        if x < p.uneven:
            step = min(step, _SMOOTH)
        if x < p.root[0] and null < 0.99:
            # For w near 1 the poles move from ζ to where g/φ is 1 − w.
            step = min(step, 0.8 * _sharp(x + 1))
        after = min(x + max(step, 1e-15 * x), end)
        half = 0.5 * (after - x)
        for k in range(len(_NODES)):
            node = (x - start) + half * (1 + _NODES[k])
            factor, exponent = _integrand(p, which, node, mu, prior)
            total = _add(total, (factor * half * _WEIGHTS[k], exponent))
        x = after
    return total if end >= start else (math.nan, 0.0)


@kernel
def m_tilde(p: Table, log_w: float) -> Scaled:
    """Return m̃(w) by (S-29). Where wβ is huge the integrand is g − φ, whose tail is known."""
    if log_w == -math.inf:
        return 0.0, 0.0
    zeta = zeta_from_log(p, log_w)
    end = zeta + min(30 / slope(p, zeta), math.sqrt(_DEPTH))
    return _add(_integrate(p, _NULL, 0.0, log_w, zeta, 0.0, end), (2.0, log_excess(p, end)))


@kernel
def _moment(p: Table, which: int, mu: float, log_w: float) -> Scaled:
    zeta = zeta_from_log(p, log_w)
    if mu > zeta + 20 and log_ratio(p, mu - 10) + log_w > 40:  # wβ(X) is huge, all but surely
        return 1.0, -log_w * (2 if which == _SECOND else 1)
    end = mu + math.sqrt(max(zeta - mu, 0.0) ** 2 + _DEPTH)
    return _integrate(p, which, mu, log_w, zeta, 0.0, end if mu == mu else mu)


@kernel
def m1(p: Table, mu: float, log_w: float) -> Scaled:
    """Return m₁(μ, w). For small μ the plain integral cancels, so m₁ + m̃ is integrated."""
    mu = abs(mu)
    if log_w == -math.inf:
        return (0.0 if mu == 0 else switch.m1_at_0(p, mu)), 0.0
    if mu >= 1:
        return _moment(p, _FIRST, mu, log_w)
    factor, exponent = m_tilde(p, log_w)
    if mu == 0:
        return -factor, exponent
    return _add(_moment(p, _SHIFT, mu, log_w), (-factor, exponent))


@kernel
def m2(p: Table, mu: float, log_w: float) -> Scaled:
    """Return m₂(μ, w)."""
    return (math.inf, 0.0) if log_w == -math.inf else _moment(p, _SECOND, abs(mu), log_w)


@kernel
def f_n(p: Table, log_r: float, log_w: float) -> Scaled:
    """Return f_n(u) from log r(w, u). Once r ≥ 1, every q-value is at most u, so χ is 0."""
    chi = 0.0 if log_r > 0 else chi_from_log(p, log_r)
    zeta = zeta_from_log(p, log_w)
    if chi > _COARSE:
        # Moving the odds by χ's residual makes up for its rounding.
        log_odds = log_w - math.log(-math.expm1(log_w))
        log_w = -softplus(log_tail_ratio(p, chi) + log_r - log_odds)
    factor, exponent = _integrate(p, _LOCAL, chi, log_w, zeta, chi, math.sqrt(chi**2 + _DEPTH))
    return factor / mills(chi), exponent
