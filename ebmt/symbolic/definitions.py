"""The paper's definitions, which unfold its functions into primitives or a slab's closed forms."""

from collections.abc import Callable, Iterator
from typing import Protocol

import sympy as sp
from sympy import Expr
from sympy.core.function import AppliedUndef

from ebmt.slabs import Slab
from ebmt.symbolic import primitives
from ebmt.symbolic.model import FUNCTIONS, LAMBDA, Larger
from ebmt.symbolic.primitives import AtRatio, AtTailRatio, NormalQuantile, NormalTail, phi


class Densities(Protocol):
    """The class `ClosedForms` in a slab's symbolic.py. Each formula takes any real x."""

    reach: str  # the slabs that a proof from these formulas covers

    @property
    def Lambda(self) -> Expr: ...
    def gamma(self, x: Expr) -> Expr: ...
    def g(self, x: Expr) -> Expr: ...
    def G_bar(self, x: Expr) -> Expr: ...
    def g_minus(self, x: Expr) -> Expr: ...


class AnySlab:
    """The densities of a slab of which nothing more is known."""

    Lambda, reach = LAMBDA, "for every slab"
    gamma, G_bar = primitives.SlabDensity, primitives.SlabTail
    g = staticmethod(primitives.g)

    def g_minus(self, x: Expr) -> Expr:
        return primitives.UpperHalf(-x)


class Definitions:
    """A method for each function of `Model` that has a formula, with the paper's number."""

    def __init__(self, slab: Densities) -> None:
        self.gamma, self.g, self.G_bar, self.g_minus = slab.gamma, slab.g, slab.G_bar, slab.g_minus
        self.phi, self.Phi_bar, self.Phi_bar_inv = phi, NormalTail, NormalQuantile
        self.Lambda, self.reach = slab.Lambda, slab.reach

    def unfold(self, expression: Expr) -> Expr:
        """Replace every named function by its definition, from the inside out."""

        def defined(call: AppliedUndef) -> Expr:
            definition = getattr(self, call.name, None)
            return definition(*call.args) if definition else call

        return expression.subs(LAMBDA, self.Lambda).replace(
            lambda part: isinstance(part, AppliedUndef), defined
        )

    def log_g_slope(self, x: Expr) -> Expr:
        y = sp.Dummy(real=True)
        return (self.g(y).diff(y) / self.g(y)).subs(y, x)

    def beta(self, x: Expr) -> Expr:
        return self.g(x) / phi(x) - 1  # (55)

    def beta_w(self, x: Expr, w: Expr) -> Expr:
        return self.beta(x) / (1 + w * self.beta(x))

    def l_value(self, x: Expr, w: Expr) -> Expr:
        return (1 - w) * phi(x) / ((1 - w) * phi(x) + w * self.g(x))  # (13)

    def q_value(self, x: Expr, w: Expr) -> Expr:
        null = (1 - w) * NormalTail(abs(x))
        return null / (null + w * self.G_bar(abs(x)))  # (15)

    def m_value(self, x: Expr, w: Expr) -> Expr:
        null = (1 - w) * phi(x)
        return (null + w * self.g_minus(abs(x))) / (null + w * self.g(x))  # (S-45)

    def r(self, w: Expr, t: Expr) -> Expr:
        return w * t / ((1 - w) * (1 - t))  # (52)

    def xi(self, u: Expr) -> Expr:
        return AtRatio(1 / u)  # (53)

    def zeta(self, w: Expr) -> Expr:
        return AtRatio(1 + 1 / w)  # (55)

    def chi(self, u: Expr) -> Expr:
        return AtTailRatio(1 / u)  # (56)

    def zeta_minus_xi(self, w: Expr) -> Expr:
        return self.zeta(w) - self.xi(w)

    def _mean(self, even: Callable[[Expr], Expr], mu: Expr) -> Expr:
        """E_μ of an even function, folded onto x ≥ 0."""
        x = sp.Dummy("x", real=True)
        return sp.Integral(even(x) * (phi(x - mu) + phi(x + mu)), (x, 0, sp.oo))

    def m_tilde(self, w: Expr) -> Expr:
        if w.func == FUNCTIONS["w0"]:
            n, M = w.args
            return M / (n * w)  # (66)
        return -self.m1(sp.S.Zero, w)  # (62)

    def m1(self, mu: Expr, w: Expr) -> Expr:
        return self._mean(lambda x: self.beta_w(x, w), mu)

    def m2(self, mu: Expr, w: Expr) -> Expr:
        return self._mean(lambda x: self.beta_w(x, w) ** 2, mu)

    def w_star(self, n: Expr, s: Expr) -> Expr:
        return FUNCTIONS["w0"](n - s, s)

    def f_n(self, u: Expr, w: Expr) -> Expr:
        # From r = 1 up, every q-value is below u.
        start = AtTailRatio(Larger((1 - w) * (1 - u) / (w * u), 1))
        x = sp.Dummy("x", real=True)
        return sp.Integral(self.l_value(x, w) * phi(x), (x, start, sp.oo)) / NormalTail(start)


def for_slab(slab: Slab) -> Iterator[Definitions]:
    """Yield what is known of every slab, and then this slab's closed forms if it has some."""
    yield Definitions(AnySlab())
    if slab.has_formulas("symbolic"):
        yield Definitions(slab.formulas("symbolic").ClosedForms())
