"""What a slab provides in mpmath, and the normal law that its formulas are built from."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any

from mpmath import mp

from ebmt.reference.numerics import Real, guard
from ebmt.slabs import Slab, require_slab


def bare_phi(x: Real) -> Real:
    """φ, with no check of x. The square is exact, so no digit is lost however large x is."""
    half_square, scale = mp.ldexp(mp.fmul(x, x, exact=True), -1), mp.sqrt(2 * mp.pi)
    if half_square > 1e9:  # mpmath would take a whole number as a power of e, which is very slow
        half_square, scale = mp.fadd(half_square, 0.25, exact=True), scale * mp.exp(-0.25)
    return 1 / (mp.exp(half_square) * scale)


def bare_Phi_bar(x: Real) -> Real:
    """Φ̄, with no check of x and no guard digits."""
    if abs(x) < mp.prec:
        return mp.erfc(x / mp.sqrt(2)) / 2
    # Out here erfc is slow or overflows, and the asymptotic series needs only a few terms.
    terms, step = [mp.one], -1 / x**2
    while abs(terms[-1]) > mp.eps:
        terms.append(terms[-1] * (2 * len(terms) - 1) * step)
    return mp.one if x < 0 else bare_phi(x) / x * mp.fsum(terms)


class Formulas(ABC):
    """One slab's functions of any real x. They may cancel, so they are called under `guard`."""

    def __init__(self, slab: Any) -> None:
        self.slab = slab

    def guard(self, x: Real) -> AbstractContextManager[Any]:
        """Add the bits that the formulas lose at x."""
        return guard(x, self.slab.Lambda)

    def bend(self) -> Real:
        """Return roughly the x beyond which log g is straight."""
        return self.Lambda()

    def mode(self, x: Real) -> Real:
        """Return roughly where φ(x − u)γ(u) peaks, for x ≥ 0."""
        return x

    @abstractmethod
    def Lambda(self) -> Real: ...
    @abstractmethod
    def gamma(self, x: Real) -> Real: ...
    @abstractmethod
    def g(self, x: Real) -> Real: ...
    @abstractmethod
    def G_bar(self, x: Real) -> Real: ...
    @abstractmethod
    def g_minus(self, x: Real) -> Real: ...
    @abstractmethod
    def m1_at_0(self, mu: Real) -> Real:
        """Return m₁(μ, 0) for μ > 0: the slab's moment generating function, less 1."""


@lru_cache(maxsize=64)
def _kept(slab: Slab) -> Formulas:
    return slab.formulas("reference").Reference(slab)


def formulas(slab: Slab) -> Formulas:
    """Return a slab's formulas."""
    return _kept(require_slab(slab))
