"""The slab, its convolution with the noise, and the values built from them."""

from collections.abc import Callable

from mpmath import mp

from ebmt.reference.formulas import bare_phi, bare_Phi_bar, formulas
from ebmt.reference.numerics import Real, exclusive, guard, within
from ebmt.slabs import CAUCHY, Slab


def _guarded(formula: Callable[[Real], Real], x: Real, slab: Slab) -> Real:
    """Evaluate a slab's formula with enough guard digits, and round the result."""
    x = within("x", x, "(-inf, inf)")
    with formulas(slab).guard(x):
        value = formula(x)
    return +value


def phi(x: Real) -> Real:
    """The standard normal density φ."""
    return bare_phi(within("x", x, "(-inf, inf)"))


def Phi_bar(x: Real) -> Real:
    """The standard normal upper tail Φ̄."""
    x = within("x", x)
    with guard(x):
        value = mp.mpf(x < 0) if mp.isinf(x) else bare_Phi_bar(x)
    return +value


@exclusive
def gamma(x: Real, slab: Slab = CAUCHY) -> Real:
    """The slab's density γ."""
    return _guarded(formulas(slab).gamma, x, slab)


@exclusive
def g(x: Real, slab: Slab = CAUCHY) -> Real:
    """g = γ⋆φ."""
    return _guarded(formulas(slab).g, x, slab)


@exclusive
def G_bar(x: Real, slab: Slab = CAUCHY) -> Real:
    """The upper tail Ḡ of g."""
    x = within("x", x)
    return mp.mpf(x < 0) if mp.isinf(x) else _guarded(formulas(slab).G_bar, x, slab)


@exclusive
def g_minus(x: Real, slab: Slab = CAUCHY) -> Real:
    """g₋, the part of the convolution over negative means."""
    return _guarded(formulas(slab).g_minus, x, slab)


@exclusive
def beta(x: Real, slab: Slab = CAUCHY) -> Real:
    """β = g/φ − 1."""
    return _guarded(lambda x: formulas(slab).g(x) / bare_phi(x) - 1, x, slab)


@exclusive
def l_value(x: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """The ℓ-value, equation (13)."""
    w = within("w", w, "[0, 1]")
    null = (1 - w) * phi(x)
    return null / (null + w * g(x, slab))


@exclusive
def q_value(x: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """The q-value, equation (15)."""
    x, w = within("x", x, "(-inf, inf)"), within("w", w, "[0, 1]")
    null = (1 - w) * Phi_bar(abs(x))
    return null / (null + w * G_bar(abs(x), slab))


@exclusive
def m_value(x: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """The m-value, equation (S-45)."""
    x, w = within("x", x), within("w", w, "[0, 1]")
    null = (1 - w) * phi(x)
    return (null + w * g_minus(abs(x), slab)) / (null + w * g(x, slab))
