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
    return 1 / (mp.exp(mp.ldexp(mp.fmul(x, x, exact=True), -1)) * mp.sqrt(2 * mp.pi))


def bare_Phi_bar(x: Real) -> Real:
    """Φ̄, with no check of x and no guard digits."""
    if abs(x) < 1e100:
        return mp.erfc(x / mp.sqrt(2)) / 2
    # erfc overflows internally out here, where the asymptotic series needs only a few terms.
    return mp.one if x < 0 else bare_phi(x) / x * mp.hyp2f0(0.5, 1, -2 / x**2)


class Formulas(ABC):
    """One slab's functions of any real x. They may cancel, so they are called under `guard`."""

    def __init__(self, slab: Any) -> None:
        self.slab = slab

    def guard(self, x: Real) -> AbstractContextManager[Any]:
        """Add the bits that the formulas lose at x."""
        return guard(x, self.slab.Lambda)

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
