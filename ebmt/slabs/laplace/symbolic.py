"""The Laplace slab's closed forms, for computer algebra (Remark 1)."""

import sympy as sp

from ebmt.symbolic.model import LAMBDA
from ebmt.symbolic.primitives import NormalTail


class ClosedForms:
    """The rate a = Λ stays a symbol, so that a proof covers every rate."""

    Lambda, reach = LAMBDA, "for every Laplace slab"

    def gamma(self, x: sp.Expr) -> sp.Expr:
        return LAMBDA / 2 * sp.exp(-LAMBDA * abs(x))

    def g_minus(self, x: sp.Expr) -> sp.Expr:
        return LAMBDA / 2 * sp.exp(LAMBDA**2 / 2 + LAMBDA * x) * NormalTail(LAMBDA + x)

    def g(self, x: sp.Expr) -> sp.Expr:
        return self.g_minus(-x) + self.g_minus(x)

    def G_bar(self, x: sp.Expr) -> sp.Expr:
        return (self.g_minus(-x) - self.g_minus(x)) / LAMBDA + NormalTail(x)
