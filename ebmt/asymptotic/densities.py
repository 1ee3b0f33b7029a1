"""What a slab tells this back end: its closed forms, for a large positive x (fact 21)."""

from abc import ABC, abstractmethod

from flint import fmpq

from ebmt.asymptotic.coefficients import Coefficient
from ebmt.asymptotic.expansions import Expansion


class Densities(ABC):
    """A slab whose g is close to a pure tail g₀(x) = K·x^(−p)·exp(−ax).

    Facts 22 and 24 need two things of it, for x > a. The ratio g/g₀ is within exp(−(x − a)²/2)
    of 1. Both −(log g)′ and g/Ḡ lie between 0 and a + p/x.
    """

    a: fmpq
    p: fmpq

    @abstractmethod
    def K(self) -> Coefficient: ...
    @abstractmethod
    def Lambda(self) -> Coefficient: ...
    @abstractmethod
    def gamma_0(self) -> Coefficient: ...
    @abstractmethod
    def gamma(self, x: Expansion) -> Expansion: ...
    @abstractmethod
    def half_ratio(self, x: Expansion) -> Expansion:
        """g₋/φ."""

    @abstractmethod
    def log_g_slope(self, x: Expansion) -> Expansion: ...
    @abstractmethod
    def excess(self, x: Expansion) -> Expansion:
        """g/g₀ − 1."""

    @abstractmethod
    def tail_excess(self, x: Expansion) -> Expansion:
        """Ḡ/Ḡ₀ − 1, where Ḡ₀ is the tail of g₀."""

    @abstractmethod
    def pure_mills(self, x: Expansion) -> Expansion:
        """Ḡ₀/g₀."""

    def log_pure(self, x: Expansion) -> Expansion:
        return x.tail.constant(self.K().log()) - x.log() * self.p - x * self.a

    def log_g(self, x: Expansion) -> Expansion:
        return self.log_pure(x) + self.excess(x).log1p()

    def log_G_bar(self, x: Expansion) -> Expansion:
        return self.log_pure(x) + self.pure_mills(x).log() + self.tail_excess(x).log1p()
