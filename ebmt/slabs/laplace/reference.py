"""The Laplace slab in mpmath, by the formulas of Remark 1."""

from mpmath import mp

from ebmt.reference.formulas import Formulas, bare_Phi_bar
from ebmt.reference.numerics import Real


class Reference(Formulas):
    def Lambda(self) -> Real:
        return mp.mpf(self.slab.a)

    def mode(self, x: Real) -> Real:
        return x - self.slab.a

    def gamma(self, x: Real) -> Real:
        return self.slab.a * mp.exp(-self.slab.a * abs(x)) / 2

    def g(self, x: Real) -> Real:
        return self.g_minus(-x) + self.g_minus(x)

    def G_bar(self, x: Real) -> Real:
        return (self.g_minus(-x) - self.g_minus(x)) / self.slab.a + bare_Phi_bar(x)

    def g_minus(self, x: Real) -> Real:
        a = self.Lambda()
        return a / 2 * mp.exp(a * a / 2 + a * x) * bare_Phi_bar(a + x)

    def m1_at_0(self, mu: Real) -> Real:
        a = self.Lambda()
        return mu**2 / (a - mu) / (a + mu) if mu < a else mp.inf
