"""The slab, its convolution with the noise, and the values built from them."""

from collections.abc import Callable

from mpmath import mp

from ebmt.reference.numerics import Real, guard, within
from ebmt.slabs import CAUCHY, Laplace, Slab, require_slab

# The formulas as printed. They cancel near 0 and far out; `guarded` adds the digits for that.


def _phi(x: Real) -> Real:
    return mp.exp(-x * x / 2) / mp.sqrt(2 * mp.pi)


def _Phi_bar(x: Real) -> Real:
    if abs(x) < 1e100:
        return mp.erfc(x / mp.sqrt(2)) / 2
    # erfc overflows internally out here, where the asymptotic series needs only a few terms.
    return mp.one if x < 0 else _phi(x) / x * mp.hyp2f0(0.5, 1, -2 / x**2)


def _laplace_half(x: Real, a: Real) -> Real:
    """Return g₋(x), the second term of g in Remark 1."""
    a = mp.mpf(a)
    return a / 2 * mp.exp(a * a / 2 + a * x) * _Phi_bar(a + x)


def _gamma(x: Real, slab: Slab) -> Real:
    if isinstance(slab, Laplace):
        return slab.a * mp.exp(-slab.a * abs(x)) / 2
    return _phi(mp.zero) * (1 - abs(x) * _Phi_bar(abs(x)) / _phi(x))


def _g(x: Real, slab: Slab) -> Real:
    if isinstance(slab, Laplace):
        return _laplace_half(-x, slab.a) + _laplace_half(x, slab.a)
    return _phi(mp.zero) * ((1 - mp.exp(-x * x / 2)) / x**2 if x else 0.5)


def _G_bar(x: Real, slab: Slab) -> Real:
    if isinstance(slab, Laplace):
        return (_laplace_half(-x, slab.a) - _laplace_half(x, slab.a)) / slab.a + _Phi_bar(x)
    return _Phi_bar(x) + x * _g(x, slab)


def _g_minus(x: Real, slab: Slab) -> Real:
    if isinstance(slab, Laplace):
        return _laplace_half(x, slab.a)
    if not x:
        return _g(x, slab) / 2
    # The convolution over the negative half-line, by the Laplace transform of Φ̄.
    return _phi(mp.zero) * (_Phi_bar(x) + x * _phi(x)) / x**2 - _phi(x) / (2 * x**2)


def _beta(x: Real, slab: Slab) -> Real:
    return _g(x, slab) / _phi(x) - 1


def guarded(formula: Callable[[Real, Slab], Real], x: Real, slab: Slab) -> Real:
    """Evaluate a formula with enough guard digits, and round the result."""
    x = within("x", x, "(-inf, inf)")
    with guard(x, require_slab(slab).Lambda):
        value = formula(x, slab)
    return +value


def phi(x: Real) -> Real:
    """The standard normal density φ."""
    return guarded(lambda x, _: _phi(x), x, CAUCHY)


def Phi_bar(x: Real) -> Real:
    """The standard normal upper tail Φ̄."""
    x = within("x", x)
    return mp.mpf(x < 0) if mp.isinf(x) else guarded(lambda x, _: _Phi_bar(x), x, CAUCHY)


def gamma(x: Real, slab: Slab = CAUCHY) -> Real:
    """The slab's density γ."""
    return guarded(_gamma, x, slab)


def g(x: Real, slab: Slab = CAUCHY) -> Real:
    """g = γ⋆φ."""
    return guarded(_g, x, slab)


def G_bar(x: Real, slab: Slab = CAUCHY) -> Real:
    """The upper tail Ḡ of g."""
    x = within("x", x)
    return mp.mpf(x < 0) if mp.isinf(x) else guarded(_G_bar, x, slab)


def g_minus(x: Real, slab: Slab = CAUCHY) -> Real:
    """g₋, the part of the convolution over negative means."""
    return guarded(_g_minus, x, slab)


def beta(x: Real, slab: Slab = CAUCHY) -> Real:
    """β = g/φ − 1."""
    return guarded(_beta, x, slab)


def l_value(x: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """The ℓ-value, equation (13)."""
    w = within("w", w, "[0, 1]")
    null = (1 - w) * phi(x)
    return null / (null + w * g(x, slab))


def q_value(x: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """The q-value, equation (15)."""
    x, w = within("x", x, "(-inf, inf)"), within("w", w, "[0, 1]")
    null = (1 - w) * Phi_bar(abs(x))
    return null / (null + w * G_bar(abs(x), slab))


def m_value(x: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """The m-value, equation (S-45)."""
    x, w = within("x", x), within("w", w, "[0, 1]")
    null = (1 - w) * phi(x)
    return (null + w * g_minus(abs(x), slab)) / (null + w * g(x, slab))
