"""The certified back end of the claims: `Model` on enclosures, at Arb's working precision."""

from collections.abc import Callable, Hashable, Sequence
from functools import wraps
from itertools import pairwise
from typing import Any

from flint import arb, ctx

from ebmt.certified import curves, moments, quadrature
from ebmt.certified.densities import densities, log_mills, log_Phi_bar, quantile
from ebmt.certified.jets import ZERO, Jet, Unsure, hull
from ebmt.certified.numbers import Enclosure, Gaussian, exact, once
from ebmt.certified.weights import root
from ebmt.slabs import Slab

Signals = Sequence[tuple[Enclosure, Enclosure]]


def _shared(method: Callable[..., Enclosure]) -> Callable[..., Enclosure]:
    """Give the same arguments the same result, so that it cancels against itself."""

    @wraps(method)
    def shared(self: "CertifiedModel", *arguments: Any) -> Enclosure:
        numbers = [self.num(x) for x in arguments]
        return once((method, self), lambda *x: method(self, *x), *numbers)

    return shared


def _share(w: Enclosure, name: str = "w") -> Enclosure:
    """Return w, which must lie in [0, 1]."""
    w.rest.require_above(ZERO, name, closed=True)
    (1 - w).rest.require_above(ZERO, f"1 − {name}", closed=True)
    return w


class CertifiedModel:
    """See `ebmt.model.Model`. A function raises `Unsure` where it finds no enclosure.

    Parameters
    ----------
    slab : Slab
    variables : int
        How many variables the box has. They are the slots from 1 up of `Jet.variable`.

    Examples
    --------
    >>> import ebmt
    >>> m = CertifiedModel(ebmt.QuasiCauchy())
    >>> (m.zeta(m.num("0.001")) - m.num("4.448")).sign
    1
    """

    def __init__(self, slab: Slab, variables: int = 0) -> None:
        self.slab, self._curves, self._slots = slab, densities(slab), variables
        self._numbers: dict[Hashable, Enclosure] = {}
        self.pi, self.Lambda = Enclosure.of(arb.pi()), Enclosure.of(self._curves.Lambda())

    def num(self, value: str | float | Enclosure) -> Enclosure:
        if isinstance(value, Enclosure):
            return value
        number = arb(value if isinstance(value, str) else exact(value))
        if not number.is_finite():
            raise Unsure(f"{value} is not a finite number")
        # Equal numbers are one object, so that equal sides can be seen to be equal.
        key = number if number.is_exact() else (ctx.prec, value)
        if key not in self._numbers:
            self._numbers[key] = Enclosure.of(number)
        return self._numbers[key]

    @_shared
    def exp(self, x: Enclosure) -> Enclosure:
        return Enclosure.exp(x.jet)

    @_shared
    def expm1(self, x: Enclosure) -> Enclosure:
        return self.exp(x) - 1 if x.jet.low > 1 else Enclosure.of(curves.expm1(x.jet))

    @_shared
    def log(self, x: Enclosure) -> Enclosure:
        return Enclosure.of(x.log())

    @_shared
    def log1p(self, x: Enclosure) -> Enclosure:
        return Enclosure.of(curves.softplus(x.log()) if x.sign > 0 else curves.log1p(x.jet))

    def sqrt(self, x: Enclosure) -> Enclosure:
        return self.num(x) ** 0.5

    @_shared
    def maximum(self, x: Enclosure, y: Enclosure) -> Enclosure:
        lead = (x - y).rest
        if lead.low >= 0 or lead.high <= 0:
            return x if lead.low >= 0 else y
        if x.sign == y.sign != 0:
            # Written as a multiple of x, so that x can still cancel; or of 1, so that a capped
            # weight is seen to be at most 1.
            x, y = (y, x) if abs(y).is_one else (x, y)
            ratio = (y / x).log()
            excess = (ratio if x.sign > 0 else -ratio).maximum(Jet.constant(ZERO))
            return x * Enclosure.exp(excess) ** x.sign
        return Enclosure.of(x.jet.maximum(y.jet))

    def minimum(self, x: Enclosure, y: Enclosure) -> Enclosure:
        return -self.maximum(-self.num(x), -self.num(y))

    def integral(self, f: Callable[[Enclosure], Enclosure], *knots: Enclosure) -> Enclosure:
        def part(a: Enclosure, b: Enclosure) -> Enclosure:
            start, length = Enclosure.of(a.jet), Enclosure.of(b.jet - a.jet)
            ends = min(a.jet.low, b.jet.low), max(a.jet.high, b.jet.high)

            def along(share: Enclosure) -> Enclosure:
                return self.num(f(Enclosure.of((start + share * length).jet.cut(*ends))))

            return (b - a) * quadrature.mean(along, self._slots)

        self._slots += 1
        try:
            first, *others = (part(self.num(a), self.num(b)) for a, b in pairwise(knots))
        finally:
            self._slots -= 1
        return sum(others, first)

    @_shared
    def phi(self, x: Enclosure) -> Enclosure:
        size = abs(x)
        return Enclosure.exp(Gaussian(x.jet)) if size is x else self.phi(size)

    @_shared
    def Phi_bar(self, x: Enclosure) -> Enclosure:
        if x.jet.low >= 1:
            return self.phi(x) * Enclosure.exp(log_mills(x.jet))
        return Enclosure.exp(log_Phi_bar(x.jet))

    @_shared
    def Phi_bar_inv(self, y: Enclosure) -> Enclosure:
        (-y.log()).require_above(ZERO, "the argument of Φ̄⁻¹")
        return Enclosure.of(quantile(y.log()))

    @_shared
    def gamma(self, x: Enclosure) -> Enclosure:
        return Enclosure.exp(self._curves.log_gamma(abs(x).jet))

    @_shared
    def g(self, x: Enclosure) -> Enclosure:
        if abs(x) is not x:
            return self.g(abs(x))
        # Near 0, where g/φ is flat, it is the one whose slope must keep its sign.
        if x.jet.high * 16 < 1:
            return self.phi(x) * Enclosure.exp(self._curves.log_ratio(x.jet))
        return Enclosure.exp(self._curves.log_g(x.jet))

    @_shared
    def G_bar(self, x: Enclosure) -> Enclosure:
        return Enclosure.exp(self._curves.log_G_bar(x.jet))

    @_shared
    def g_minus(self, x: Enclosure) -> Enclosure:
        return self.phi(x) * Enclosure.exp(self._curves.log_half_ratio(x.jet))

    @_shared
    def log_g_slope(self, x: Enclosure) -> Enclosure:
        low, high = self._curves.log_g.slopes(*abs(x).jet.range)
        if x.jet.low >= 0:
            return Enclosure.of(self._curves.log_g_slope(x.jet).cut(low, high))
        if x.jet.high <= 0:
            return Enclosure.of(-self._curves.log_g_slope(-x.jet).cut(low, high))
        sides = [(low, high)] * (x.rest.high >= 0) + [(-high, -low)] * (x.rest.low < 0)
        return Enclosure.of(Jet.within(hull(*(end for side in sides for end in side)), x.jet))

    @_shared
    def beta(self, x: Enclosure) -> Enclosure:
        return self.expm1(Enclosure.of(self._curves.log_ratio(abs(x).jet)))

    @_shared
    def beta_w(self, x: Enclosure, w: Enclosure) -> Enclosure:
        beta = self.beta(x)
        if beta.sign > 0 and _share(w).sign > 0:
            return Enclosure.exp(-curves.softplus(-(w * beta).log())) / w
        return beta / (1 + _share(w) * beta)

    def _marginal(self, x: Enclosure, w: Enclosure) -> Enclosure:
        return (1 - _share(w)) * self.phi(x) + w * self.g(x)

    @_shared
    def l_value(self, x: Enclosure, w: Enclosure) -> Enclosure:
        return (1 - w) * self.phi(x) / self._marginal(x, w)

    @_shared
    def q_value(self, x: Enclosure, w: Enclosure) -> Enclosure:
        null = (1 - _share(w)) * self.Phi_bar(abs(x))
        return null / (null + w * self.G_bar(abs(x)))

    @_shared
    def m_value(self, x: Enclosure, w: Enclosure) -> Enclosure:
        return ((1 - w) * self.phi(x) + w * self.g_minus(abs(x))) / self._marginal(x, w)

    @_shared
    def r(self, w: Enclosure, t: Enclosure) -> Enclosure:
        return _share(w) * _share(t, "t") / ((1 - w) * (1 - t))

    @_shared
    def xi(self, u: Enclosure) -> Enclosure:
        return Enclosure.of(self._curves.at_ratio(-u.log()))

    @_shared
    def zeta(self, w: Enclosure) -> Enclosure:
        return Enclosure.of(self._curves.at_ratio(curves.softplus(-_share(w).log())))

    @_shared
    def chi(self, u: Enclosure) -> Enclosure:
        return Enclosure.of(self._curves.at_tail_ratio(-u.log()))

    @_shared
    def zeta_minus_xi(self, w: Enclosure) -> Enclosure:
        zeta, xi = self.zeta(w), self.xi(w)
        if w.jet.low > 2**-10 and (zeta - xi).sign > 0:
            return zeta - xi
        # From ξ to ζ, log(g/φ) rises by log(1 + w), at one of its slopes between them.
        between = hull(*xi.jet.range, *zeta.jet.range)
        return self.log1p(w) / Enclosure.of(
            Jet.within(self._curves.log_ratio.slopes(*between), w.jet)
        )

    @_shared
    def m_tilde(self, w: Enclosure) -> Enclosure:
        return moments.m_tilde(self._curves, _share(w))

    @_shared
    def m1(self, mu: Enclosure, w: Enclosure) -> Enclosure:
        return moments.moment(self._curves, 1, mu, _share(w))

    @_shared
    def m2(self, mu: Enclosure, w: Enclosure) -> Enclosure:
        return moments.moment(self._curves, 2, mu, _share(w))

    @_shared
    def f_n(self, u: Enclosure, w: Enclosure) -> Enclosure:
        # χ(r) is 0 from r = 1 up, where every q-value is below u.
        odds = (1 - _share(u, "u")) * (1 - _share(w)) / (u * w)
        start = self._curves.at_tail_ratio(self.maximum(odds, 1).log().cut(ZERO))
        return moments.f_n(self._curves, start, ((1 - w) / w).log())

    @_shared
    def w0(self, n: Enclosure, M: Enclosure) -> Enclosure:
        return root(lambda w: self.log(n / M * w * self.m_tilde(w)), n, M)

    @_shared
    def w_star(self, n: Enclosure, s: Enclosure) -> Enclosure:
        return self.w0(n - s, s)

    @_shared
    def u_star(self, t: Enclosure, w: Enclosure) -> Enclosure:
        return root(lambda u: u * self.f_n(u, w) - t, t, w)

    def _balance(self, n: Enclosure, signals: Signals, share: Enclosure) -> Enclosure:
        nulls = share * (n - sum(count for count, _ in signals))
        if not all(self.num(x).rest.low >= 0 for x in (nulls, *(count for count, _ in signals))):
            raise Unsure("a count may be negative")

        def excess(w: Enclosure) -> Enclosure:
            return nulls * self.m_tilde(w) - sum(count * self.m1(mu, w) for count, mu in signals)

        if excess(self.num(1)).sign < 0:
            return self.num(1)
        return root(excess, nulls, *(self.num(x) for pair in signals for x in pair))

    def w1(self, n: Enclosure, signals: Signals, nu: Enclosure) -> Enclosure:
        return self._balance(self.num(n), signals, 1 - self.num(nu))

    def w2(self, n: Enclosure, signals: Signals, nu: Enclosure) -> Enclosure:
        return self._balance(self.num(n), signals, 1 + self.num(nu))
