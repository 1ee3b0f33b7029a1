"""The posterior of θ given X = x, by integrating the prior against the likelihood."""

from collections.abc import Callable

from mpmath import mp

from ebmt.reference.densities import g, gamma, phi
from ebmt.reference.formulas import formulas
from ebmt.reference.numerics import Real, exclusive, guard, integrate, ladder, root, within
from ebmt.slabs import CAUCHY, Slab

_STRIDE = 4  # between the first knots; `mode` may also be off by this much


def _integral(f: Callable[[Real], Real], x: Real, slab: Slab, start: Real, end: Real) -> Real:
    """Return ∫ f·γ over part of the positive axis, where f is a Gaussian about x."""
    peak = min(max(formulas(slab).mode(x), start), end)
    end = min(end, peak + _STRIDE + mp.sqrt(2 * mp.prec))
    width = _STRIDE / (1 + abs(peak - x) + formulas(slab).bend())
    return integrate(lambda u: f(u) * gamma(u, slab), ladder(peak, width, start, end))


@exclusive
def posterior_mean(x: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """E(θ | X = x)."""
    x, w = within("x", x), within("w", w, "[0, 1]")

    def odd_part(u: Real) -> Real:
        with guard(x):
            return u * (phi(x - u) - phi(x + u))

    return w * _integral(odd_part, abs(x), slab, 0, mp.inf) / ((1 - w) * phi(x) + w * g(x, slab))


def _positive_quantile(x: Real, w: Real, under: Real, slab: Slab) -> Real:
    def mass(x: Real, start: Real, end: Real) -> Real:
        return w * _integral(lambda u: phi(x - u), x, slab, start, end)

    total = (1 - w) * phi(x) + w * g(x, slab)
    above = mp.fsub(1, under, exact=True) * total
    if under < 0.5:
        below = under * total - (1 - w) * phi(x) - mass(-x, 0, mp.inf)
    else:
        below = mass(x, 0, mp.inf) - above
    if below <= 0:
        return mp.zero
    if below < above:
        return root(lambda u: mp.log(mass(x, 0, u) / below), abs(x) or 1)
    return root(lambda u: mp.log(above / mass(x, u, mp.inf)), max(x, 1))


@exclusive
def posterior_quantile(x: Real, w: Real, prob: Real, slab: Slab = CAUCHY) -> Real:
    """The least u with Π(θ ≤ u | X = x) ≥ prob."""
    x, w, prob = within("x", x), within("w", w, "[0, 1]"), within("prob", prob, "(0, 1)")
    other = mp.fsub(1, prob, exact=True)
    return _positive_quantile(x, w, prob, slab) or -_positive_quantile(-x, w, other, slab)


def _expectation(f: Callable[[Real], Real], x: Real, w: Real, slab: Slab) -> Real:
    """Return E(f(θ) | X = x)."""
    slab_part = _integral(lambda u: f(u) * phi(x - u), x, slab, 0, mp.inf)
    slab_part += _integral(lambda u: f(-u) * phi(x + u), -x, slab, 0, mp.inf)
    null = (1 - w) * phi(x)
    return (null * f(mp.zero) + w * slab_part) / (null + w * g(x, slab))


@exclusive
def posterior_sd(x: Real, w: Real, slab: Slab = CAUCHY) -> Real:
    """The standard deviation of θ given X = x."""
    x, w = within("x", x), within("w", w, "[0, 1]")
    mean = posterior_mean(x, w, slab)
    return mp.sqrt(_expectation(lambda u: (u - mean) ** 2, x, w, slab))


@exclusive
def posterior_cdf(x: Real, w: Real, c: Real, slab: Slab = CAUCHY) -> Real:
    """Π(θ ≤ c | X = x)."""
    x, w, c = within("x", x), within("w", w, "[0, 1]"), within("c", c, "(-inf, inf)")
    null = (1 - w) * phi(x)
    mass = w * _integral(lambda u: phi(x + u), -x, slab, max(-c, 0), mp.inf)
    if c >= 0:
        mass += null + w * _integral(lambda u: phi(x - u), x, slab, 0, c)
    return mass / (null + w * g(x, slab))
