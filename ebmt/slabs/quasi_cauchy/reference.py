"""The quasi-Cauchy slab in mpmath, by its formulas as printed."""

from mpmath import mp

from ebmt.reference.formulas import Formulas, bare_phi, bare_Phi_bar
from ebmt.reference.numerics import Real


class Reference(Formulas):
    def Lambda(self) -> Real:
        return mp.sqrt(mp.pi / 2)

    def gamma(self, x: Real) -> Real:
        return bare_phi(0) * (1 - abs(x) * bare_Phi_bar(abs(x)) / bare_phi(x))

    def g(self, x: Real) -> Real:
        return bare_phi(0) * ((1 - mp.exp(-x * x / 2)) / x**2 if x else 0.5)

    def G_bar(self, x: Real) -> Real:
        return bare_Phi_bar(x) + x * self.g(x)

    def g_minus(self, x: Real) -> Real:
        if not x:
            return self.g(x) / 2
        # The convolution over the negative half-line, by the Laplace transform of Φ̄.
        return (bare_phi(0) * (bare_Phi_bar(x) + x * bare_phi(x)) - bare_phi(x) / 2) / x**2

    def m1_at_0(self, mu: Real) -> Real:
        return mp.inf
