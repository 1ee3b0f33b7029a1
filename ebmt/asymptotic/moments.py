"""The null moments m̃(w) and m₂(0, w) for w → 0, as means over a logistic variable (fact 24)."""

from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ebmt.asymptotic.coefficients import pi
from ebmt.asymptotic.densities import Densities
from ebmt.asymptotic.expansions import Expansion
from ebmt.asymptotic.intervals import ZERO_TO_ONE, Interval

_RING = fmpq_mpoly_ctx.get(("u", "v"))
# The integral is expanded from a + _REACH below ζ, so that what is left out is exp(−2ζ) of it.
_REACH = 2


class _Point(NamedTuple):
    """The pure tail at x: its height g₀, u = 1/λ₀′ and v = 1/x."""

    height: Expansion
    u: Expansion
    v: Expansion

    @staticmethod
    def at(slab: Densities, x: Expansion) -> "_Point":
        slope = x - slab.a - slab.p / x
        slope.require_positive("the slope of log(g/φ)")
        return _Point(slab.log_pure(x).exp(), 1 / slope, 1 / x)

    def value(self, Q: fmpq_mpoly) -> Expansion:
        terms = (self.u ** int(i) * self.v ** int(j) * c for (i, j), c in Q.terms())
        return self.height * sum(terms, self.u.lift(0))


def _polynomials(slab: Densities, count: int) -> list[fmpq_mpoly]:
    """Return Q₁, Q₂, …, for which the n-th derivative of F is ±g₀·Qₙ(u, v)."""
    u, v = _RING.gens()
    found = [u]
    while len(found) < count:
        Q = found[-1]
        inner = v**2 * Q.derivative("v") + u**2 * (1 + slab.p * v**2) * Q.derivative("u")
        found.append(u * ((slab.a + slab.p * v) * Q + inner))
    return found


def _integral(slab: Densities, w: Expansion, zeta: Expansion, derivative: int) -> Expansion:
    """Return A = ∫σ(s)g over the line, or B = ∫σ′(s)g for `derivative` 1."""
    tail, start = zeta.tail, zeta - (slab.a + _REACH)
    (start - slab.a).require_positive("ζ")
    centre, edge = _Point.at(slab, zeta), _Point.at(slab, start)
    *lower, fourth = _polynomials(slab, 4 + derivative)
    # |H| and its first three derivatives, at s = 0.
    H, left_out = [centre.value(Q) for Q in lower], zeta.lift(0.5)
    if not derivative:
        H.insert(0, centre.height * slab.pure_mills(zeta))
        left_out += edge.height * slab.pure_mills(start)
    T = (zeta * zeta - start * start) / 2 + slab.log_pure(zeta) - slab.log_pure(start)
    some, pi_squared = tail.within(ZERO_TO_ONE), tail.constant(pi()) ** 2
    mean = H[0] + pi_squared / 6 * H[2] + some * edge.value(fourth) * pi_squared**2 * fmpq(7, 360)
    # Below the start: the true integral is left out, and the cubic's mean is taken back.
    cubic = (1 + T) ** 3 * sum(H[1:], H[0])
    mean += (-T).exp() * (some * left_out - some * cubic)
    flat = (-((start - slab.a) ** 2) / 2).exp()
    eta = ((1 + w) / (1 - w)).log() - 3 * (-flat).log1p()
    return 2 * mean * (tail.within(Interval.of(-1, 1)) * eta).exp()


def m_tilde(slab: Densities, w: Expansion, zeta: Expansion) -> Expansion:
    return (_integral(slab, w, zeta, 0) - w) / (1 - w) ** 2


def null_m2(slab: Densities, w: Expansion, zeta: Expansion, mean: Expansion) -> Expansion:
    """Return m₂(0, w), which is the derivative of m̃. The `mean` is m̃(w)."""
    B = _integral(slab, w, zeta, 1)
    return (B / (w * (1 - w)) - 1) / (1 - w) ** 2 + 2 * mean / (1 - w)
