"""Integrals to infinity, for declarations: exact in algebra, and cut off in numbers."""

from collections.abc import Callable

from ebmt.model import Model, R, absolute
from ebmt.symbolic import Exact

_REACH = 20  # this far past its peak a normal factor is below 1e-80


def to_infinity(
    m: Model[R], f: Callable[[R], R], *knots: R, rest: Callable[[R], R] | None = None
) -> R:
    """Return ∫f from the first knot to ∞.

    In numbers, what lies past the last knot is `rest` of that knot, or else below any precision.
    """
    if isinstance(m, Exact):
        return m.integral(f, knots[0], m.infinity)
    body = m.integral(f, *knots)
    return body + rest(knots[-1]) if rest else body


def _knots(m: Model[R], x: R) -> list[R]:
    """Split u > 0 around x, where φ(x − u) has its peak. A steep slab pulls that peak down."""
    zero = m.num(0)
    peak = m.maximum(x, zero)
    return [zero, m.maximum(x - _REACH, zero), peak, peak + _REACH]


def half_convolution(m: Model[R], density: Callable[[R], R], x: R, pull: R | int = 0) -> R:
    """Return ∫ φ(x − u)·density(u) du over u > 0. The integrand peaks near x + `pull`."""
    return to_infinity(m, lambda u: m.phi(x - u) * density(u), *_knots(m, x + pull))


def convolution(m: Model[R], density: Callable[[R], R], x: R, pull: R | int = 0) -> R:
    """Return (density⋆φ)(x). The halves are apart because a slab has a corner at 0."""
    below = half_convolution(m, lambda u: density(-u), -x, -pull)
    return half_convolution(m, density, x, pull) + below


def convolved_tail(m: Model[R], density: Callable[[R], R], x: R) -> R:
    """Return P(θ + ε > x), where θ has this density."""

    def both_signs(u: R) -> R:
        return m.Phi_bar(x - u) * density(u) + m.Phi_bar(x + u) * density(-u)

    def beyond(far: R) -> R:
        # A tail like 1/u² is followed on a log scale, until a share below 1e-34 is left.
        scales = m.num(0), m.num(10), m.num(80)
        return m.integral(lambda t: both_signs(far * m.exp(t)) * far * m.exp(t), *scales)

    return to_infinity(m, both_signs, *_knots(m, absolute(x)), rest=beyond)
