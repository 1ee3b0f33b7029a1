"""The moments of the score and f_n, as integrals over x ≥ 0."""

from collections.abc import Callable

from mpmath import mp

from ebmt.reference.densities import G_bar, Phi_bar, beta
from ebmt.reference.formulas import bare_phi, formulas
from ebmt.reference.numerics import Real, exclusive, guard, integrate, ladder, within
from ebmt.reference.thresholds import chi, r, zeta
from ebmt.slabs import CAUCHY, Slab


def _rough_zeta(w: Real, slab: Slab) -> Real:
    with mp.workprec(53):
        return zeta(w, slab)


def _reach(distance: Real) -> Real:
    """Return how far out a Gaussian has fallen, from this distance, below the precision."""
    return mp.sqrt(max(distance, 0) ** 2 + 1.5 * mp.prec)


def _expect(
    f: Callable[[Real, Real, Real], Real], w: Real, slab: Slab, start: Real, end: Real, mu: Real
) -> Real:
    """Integrate f(x, β(x), 1 + wβ(x)), with knots where it changes quickly."""

    def integrand(x: Real) -> Real:
        with formulas(slab).guard(x):
            ratio = formulas(slab).g(x) / bare_phi(x)
            return f(x, ratio - 1, 1 - w + w * ratio)

    centre = _rough_zeta(w, slab)
    knots = ladder(centre, 4 / centre, start, end)
    for other, width in [(start, 4 / max(start, 1)), (mu, 4), (formulas(slab).bend(), 4)]:
        near = [x for x in ladder(other, width, start, end) if abs(x - other) < abs(x - centre)]
        knots += [
            x for x in near if min(abs(x - k) for k in knots) > max(width, abs(x - other)) / 2
        ]
    return integrate(integrand, knots)


@exclusive
def m_tilde(w: Real, slab: Slab = CAUCHY) -> Real:
    """m̃(w) = −E₀ β(X, w), equation (62)."""
    w = within("w", w, "[0, 1]")
    if not w:
        return mp.zero
    # Below ζ, (S-29) avoids a cancellation. What that adds, βφ = g − φ, comes back in closed form.
    cut = _rough_zeta(w, slab)
    inner = _expect(lambda x, b, d: w * b * b / d * bare_phi(x), w, slab, mp.zero, cut, 0)
    outer = _expect(lambda x, b, d: b / d * bare_phi(x), w, slab, cut, _reach(cut), 0)
    with formulas(slab).guard(1):
        excess = G_bar(cut, slab) - Phi_bar(cut)
    return 2 * (inner - outer + excess)


def _moment(order: int, mu: Real, w: Real, slab: Slab, less_null: bool = False) -> Real:
    """Return E_μ β(X, w)^order, less the same under the null if asked."""

    def f(x: Real, b: Real, denominator: Real) -> Real:
        with guard(mu if less_null else 0):
            density = bare_phi(x - mu) + bare_phi(x + mu) - (2 * bare_phi(x) if less_null else 0)
        return (b / denominator) ** order * density

    centre = max(_rough_zeta(w, slab), formulas(slab).bend())
    if mu > centre + 3 * _reach(0) and (
        mp.isinf(mu) or w * beta(mu - _reach(0), slab) > 1 / mp.eps
    ):
        return w**-order  # wβ(X) is beyond the precision for all but a smaller share of X
    return _expect(f, w, slab, mp.zero, mu + _reach(centre - mu), mu)


@exclusive
def m1(mu: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """m₁(μ, w) = E_μ β(X, w)."""
    mu, w = abs(within("mu", mu)), within("w", w, "[0, 1]")
    if not mu:
        return -m_tilde(w, slab)
    if not w:
        return formulas(slab).m1_at_0(mu)
    if mu < 1:
        return _moment(1, mu, w, slab, less_null=True) - m_tilde(w, slab)
    return _moment(1, mu, w, slab)


@exclusive
def m2(mu: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """m₂(μ, w) = E_μ β(X, w)²."""
    mu, w = abs(within("mu", mu)), within("w", w, "[0, 1]")
    return _moment(2, mu, w, slab) if w else mp.inf


@exclusive
def f_n(u: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """f_n(u) = E₀(ℓ | q ≤ u), section S-8.2."""
    u, w = within("u", u, "(0, 1]"), within("w", w, "(0, 1)")
    start = chi(r(w, u), slab) if u < 1 and r(w, u) < 1 else mp.zero
    total = _expect(lambda x, _, d: (1 - w) / d * bare_phi(x), w, slab, start, _reach(start), start)
    return total / Phi_bar(start)
