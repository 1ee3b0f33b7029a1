"""What a custom slab's curves say about it: slopes, tails, and the assumptions that it breaks."""

import math
from types import SimpleNamespace

import numpy as np

from ebmt.slabs.custom import CustomSlab
from ebmt.slabs.custom.convolution import curves
from ebmt.slabs.custom.curves import Curve

_SLACK = 1e-9  # covers the error of a curve's slope, so that Λ is a bound
_STRAIGHT = 0.02  # with |(log g)″| below this, a panel of the moments may be wide
_KAPPA_ERROR = 1e-3  # a stray factor log y moves the measured κ by twice this


def _log_slope(curve: Curve, s: np.ndarray | float) -> np.ndarray:
    """Return the log of the absolute slope in x."""
    with np.errstate(divide="ignore"):
        return np.log(abs(curve.rise(s))) - s


def _far_power(curve: Curve) -> float:
    """Return b, where the slope goes like x^b over the outer half of the curve."""
    near, far = curve.end / 2, curve.end * 0.99
    return float((_log_slope(curve, far) - _log_slope(curve, near)) / (far - near))


def _steepest(curve: Curve) -> float:
    s = np.geomspace(1e-12, curve.end, 10_000)
    best = int(np.argmax(_log_slope(curve, s)))
    s = np.linspace(s[max(best - 1, 0)], s[min(best + 1, len(s) - 1)], 1000)
    return math.exp(_log_slope(curve, s).max()) * (1 + _SLACK)


def Lambda(slab: CustomSlab) -> float:
    """See `CustomSlab.Lambda`."""
    log_gamma = slab.log_gamma
    if _far_power(log_gamma) > _KAPPA_ERROR:
        return math.inf
    cusp = _log_slope(log_gamma, 1e-12) > max(_log_slope(log_gamma, 1e-6) + 0.01, -10)
    return _steepest(curves(slab).log_g if cusp else log_gamma)


def decay(log_gamma: Curve) -> float:
    """Return the a of a tail like exp(−a·x), which is 0 or inf for a heavier or lighter one."""
    power = _far_power(log_gamma)
    if abs(power) > _KAPPA_ERROR:
        return math.inf if power > 0 else 0.0
    return math.exp(_log_slope(log_gamma, log_gamma.end / 8))


def uneven(log_g: Curve) -> float:
    """Return the x up to which log g bends on the scale of the noise."""
    x = np.r_[np.arange(0, 400, 0.5), np.geomspace(400, 1e5, 200)]
    slopes = log_g.rise(np.log1p(x)) / (1 + x)
    return float(x[1:][abs(np.diff(slopes)) > _STRAIGHT * np.diff(x)].max(initial=0))


def broken_assumptions(slab: CustomSlab) -> dict[str, str]:
    """See `CustomSlab.broken_assumptions`. Far out, Ḡ/g is of the order of 1/|(log γ)′|."""
    log_gamma, broken = slab.log_gamma, {}
    kappa = 1 - _far_power(log_gamma)
    if slab.Lambda == math.inf:
        broken["A45"] = "the slope of log g grows without bound, so there is no Λ"
        broken["A50"] = broken["A51"] = "the tail is lighter than any exp(−Λy)"
    if abs(kappa - slab.kappa) > _KAPPA_ERROR:
        fits = f"κ = {kappa:.4g}" if kappa > 1 - _KAPPA_ERROR else "no κ in [1, 2]"
        broken["A46"] = f"the tail has {fits}, and not κ = {slab.kappa:g}"
    if (power := -log_gamma.rise(log_gamma.end * 0.99)) < 2 - 1e-6:
        broken["A47"] = f"the tail falls only like 1/y^{power:.4g}, so y²·g(y) is not bounded"
    return dict(sorted(broken.items()))


def draw(slab: CustomSlab, random: np.random.Generator, size: int) -> np.ndarray:
    """Draw s = log(1 + |θ|) by inversion, and then a sign."""
    from scipy.stats.sampling import NumericalInversePolynomial

    log_gamma = slab.log_gamma
    heights = log_gamma(log_gamma.edges) + log_gamma.edges
    last = min(np.flatnonzero(heights > heights.max() - 40)[-1] + 1, len(heights) - 1)
    sizes = NumericalInversePolynomial(
        SimpleNamespace(logpdf=lambda s: log_gamma(s) + s),
        center=log_gamma.edges[heights.argmax()],
        domain=(0, log_gamma.edges[last]),
    ).ppf(random.random(size))
    return np.expm1(sizes) * random.choice([-1.0, 1.0], size)
