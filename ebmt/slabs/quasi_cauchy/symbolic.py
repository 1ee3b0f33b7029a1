"""The quasi-Cauchy slab's closed forms, for computer algebra."""

import sympy as sp

from ebmt.symbolic.primitives import NormalTail, phi

_PEAK = phi(sp.S.Zero)


class ClosedForms:
    """Each formula is 0/0 at x = 0 alone, where it is continued by its limit."""

    Lambda, reach = sp.sqrt(sp.pi / 2), "for the quasi-Cauchy slab"

    def gamma(self, x: sp.Expr) -> sp.Expr:
        return _PEAK * (1 - abs(x) * NormalTail(abs(x)) / phi(x))

    def g_minus(self, x: sp.Expr) -> sp.Expr:
        if x == 0:
            return _PEAK / 4
        return (_PEAK * (NormalTail(x) + x * phi(x)) - phi(x) / 2) / x**2

    def g(self, x: sp.Expr) -> sp.Expr:
        return _PEAK / 2 if x == 0 else (_PEAK - phi(x)) / x**2

    def G_bar(self, x: sp.Expr) -> sp.Expr:
        return NormalTail(x) + x * self.g(x)
