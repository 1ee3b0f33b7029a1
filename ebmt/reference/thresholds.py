"""r and the three thresholds, each the root of its defining equation."""

from collections.abc import Callable

from mpmath import mp

from ebmt.reference.densities import G_bar, Phi_bar, g, phi
from ebmt.reference.formulas import formulas
from ebmt.reference.numerics import Real, exclusive, root, within
from ebmt.slabs import CAUCHY, Slab


@exclusive
def r(w: Real, t: Real) -> Real:
    """r(w, t), equation (52)."""
    w, t = within("w", w, "[0, 1)"), within("t", t, "[0, 1)")
    return w * t / ((1 - w) * (1 - t))


def _invert(falling: Callable[[Real], Real], u: Real, slab: Slab = CAUCHY) -> Real:
    """Return the x ≥ 0 at which a function that falls like a Gaussian equals u."""
    with formulas(slab).guard(1):
        depth = mp.log(falling(mp.zero) / u)
    if depth <= 0:
        return mp.zero
    # Near the top of the function, the leading digits of both sides cancel.
    with mp.extraprec(10 + max(0, -mp.mag(depth))):
        x = root(lambda x: mp.log(u / falling(x)), mp.sqrt(2 * depth))
    return +x


def Phi_bar_inv(y: Real) -> Real:
    """The inverse of Φ̄."""
    y = within("y", y, "[0, 1]")
    if y > 0.5:
        return -Phi_bar_inv(1 - y)
    return _invert(Phi_bar, y) if y else mp.inf


@exclusive
def xi(u: Real, slab: Slab = CAUCHY) -> Real:
    """ξ = (φ/g)⁻¹, equation (53)."""
    u, top = within("u", u), phi(0) / g(0, slab)
    # The float nearest to the top may lie just above it.
    if not 0 < u <= max(top * (1 + 4 * mp.eps), float(top)):
        raise ValueError(f"u must be in (0, {mp.nstr(top, 17)}]; got {mp.nstr(u, 17)}")
    return _invert(lambda x: phi(x) / g(x, slab), u, slab)


@exclusive
def zeta(w: Real, slab: Slab = CAUCHY) -> Real:
    """ζ(w) = β⁻¹(1/w), equation (55)."""
    w = within("w", w, "(0, 1]")
    return _invert(lambda x: phi(x) / g(x, slab), 1 / (1 + 1 / w), slab)


@exclusive
def chi(u: Real, slab: Slab = CAUCHY) -> Real:
    """χ = (Φ̄/Ḡ)⁻¹, equation (56)."""
    return _invert(lambda x: Phi_bar(x) / G_bar(x, slab), within("u", u, "(0, 1]"), slab)
