"""The back end of the tails: `Model` on expansions."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cached_property, wraps
from typing import Any

from flint import fmpq

from ebmt.asymptotic import bounded, moments, normal
from ebmt.asymptotic.coefficients import Coefficient, pi
from ebmt.asymptotic.densities import Densities
from ebmt.asymptotic.expansions import Expansion, Tail
from ebmt.asymptotic.formulas import Formulas, NoExpansion
from ebmt.asymptotic.intervals import ZERO_TO_ONE
from ebmt.asymptotic.roots import root
from ebmt.certified.jets import Unsure
from ebmt.certified.numbers import exact
from ebmt.slabs import Slab

_LONGEST_EXPONENT = 400  # a decimal beyond 1e±400 is kept as a power of ten


def _shared(method: Callable[..., Expansion]) -> Callable[..., Expansion]:
    """Give the same arguments the same result, so that it is found once and cancels itself."""

    @wraps(method)
    def shared(self: "TailModel", *arguments: Any) -> Expansion:
        numbers = [self.num(x) for x in arguments]
        key = method.__name__, *map(id, numbers)
        if key not in self.known:
            self.known[key] = method(self, *numbers), numbers  # which keeps their ids in use
        return self.known[key][0]

    return shared


class TailModel(Formulas):
    """See `ebmt.model.Model`. A function raises `Unsure` where it finds no expansion on this tail.

    Examples
    --------
    >>> import ebmt
    >>> m = TailModel(ebmt.QuasiCauchy(), Tail(start=16, depth=2))
    >>> w = m.weight
    >>> (m.zeta(w) - m.chi(w)).order
    y⁻¹·log(y)
    >>> (m.zeta(w) - m.chi(w)).sign
    1
    """

    def __init__(self, slab: Slab, tail: Tail) -> None:
        if not slab.has_formulas("asymptotic"):
            raise NoExpansion(f"the {slab} slab has no expansions")
        self.slab, self.tail, self.y = slab, tail, tail.y
        self.densities: Densities = slab.formulas("asymptotic").densities(slab)
        self.known: dict[Hashable, Any] = {}
        self.pi, self.Lambda = tail.constant(pi()), tail.constant(self.densities.Lambda())

    @cached_property
    def weight(self) -> Expansion:
        """The weight whose ζ is y. It falls to 0 as y rises (fact 25)."""
        w = 1 / self.beta(self.y)
        self.known["zeta", id(self.share(w))] = self.y, w
        return w

    def num(self, value: str | float | Expansion) -> Expansion:
        if isinstance(value, Expansion):
            return value
        if value not in self.known:
            number = _decimal(value) if isinstance(value, str) else exact(value)
            self.known[value] = self.tail.constant(number)
        return self.known[value]

    @_shared
    def share(self, w: Expansion) -> Expansion:
        if not (w.is_nonnegative and (1 - w).is_nonnegative):
            raise Unsure("a weight or a level may be outside [0, 1]")
        return w

    r = _shared(Formulas.r)

    @_shared
    def exp(self, x: Expansion) -> Expansion:
        return x.exp()

    def log(self, x: Expansion) -> Expansion:
        return self.num(x).log()

    @_shared
    def sqrt(self, x: Expansion) -> Expansion:
        return x**0.5

    @_shared
    def maximum(self, x: Expansion, y: Expansion) -> Expansion:
        lead = x - y
        if lead.is_nonnegative or (-lead).is_nonnegative:
            return x if lead.is_nonnegative else y
        return (x + y + abs(lead)) / 2

    def _by_size(
        self,
        name: str,
        x: Expansion,
        above: Callable[[Expansion], Expansion],
        below: Callable[[Expansion], Expansion],
    ) -> Expansion:
        """Return a function of x, given its forms at x and at −x for a large positive x."""
        if not x.grows:
            return bounded.apply(self.slab, name, x)
        size = -x if x.sign < 0 else x
        (size - self.densities.a).require_positive("an unbounded argument")
        return above(x) if size is x else below(size)

    @_shared
    def phi(self, x: Expansion) -> Expansion:
        return normal.phi(x)

    @_shared
    def Phi_bar(self, x: Expansion) -> Expansion:
        if x.is_zero:
            return self.num(0.5)
        return self._by_size(
            "Phi_bar", x, lambda x: self.phi(x) * normal.mills(x), lambda x: 1 - self.Phi_bar(x)
        )

    @_shared
    def gamma(self, x: Expansion) -> Expansion:
        if x.is_zero:
            return self.tail.constant(self.densities.gamma_0())
        return self._by_size("gamma", x, self.densities.gamma, self.gamma)

    @_shared
    def g(self, x: Expansion) -> Expansion:
        return self._by_size("g", x, lambda x: self.densities.log_g(x).exp(), self.g)

    @_shared
    def G_bar(self, x: Expansion) -> Expansion:
        return self._by_size(
            "G_bar", x, lambda x: self.densities.log_G_bar(x).exp(), lambda x: 1 - self.G_bar(x)
        )

    @_shared
    def g_minus(self, x: Expansion) -> Expansion:
        return self._by_size(
            "g_minus",
            x,
            lambda x: self.phi(x) * self.densities.half_ratio(x),
            lambda x: self.g(x) - self.g_minus(x),
        )

    @_shared
    def log_g_slope(self, x: Expansion) -> Expansion:
        slope = self.densities.log_g_slope
        return self._by_size("log_g_slope", x, slope, lambda x: -slope(x))

    def _log_ratio(self, x: Expansion) -> Expansion:
        return self.densities.log_g(x) - normal.log_phi(x)

    @_shared
    def beta(self, x: Expansion) -> Expansion:
        return self._by_size("beta", x, lambda x: self._log_ratio(x).exp() - 1, self.beta)

    def _root(self, name: str, u: Expansion, rising: Callable[[Expansion], Expansion]) -> Expansion:
        """Return the x at which `rising` is log(1/u)."""
        if not u.vanishes:
            return bounded.apply(self.slab, name, u)
        return root(rising, -u.log(), self.densities)

    @_shared
    def Phi_bar_inv(self, y: Expansion) -> Expansion:
        if (1 - y).vanishes:
            return -self.Phi_bar_inv(1 - y)
        return self._root("Phi_bar_inv", y, lambda x: -_log_Phi_bar(x))

    @_shared
    def xi(self, u: Expansion) -> Expansion:
        return self._root("xi", u, self._log_ratio)

    @_shared
    def zeta(self, w: Expansion) -> Expansion:
        return self.xi(self.share(w) / (1 + w))

    @_shared
    def chi(self, u: Expansion) -> Expansion:
        return self._root("chi", u, lambda x: self.densities.log_G_bar(x) - _log_Phi_bar(x))

    @_shared
    def zeta_minus_xi(self, w: Expansion) -> Expansion:
        if not w.vanishes:
            return bounded.apply(self.slab, "zeta_minus_xi", w)
        # From ξ to ζ, log(g/φ) rises by log(1 + w), at one of its slopes between them.
        xi = self.xi(w)
        between = xi + self.tail.within(ZERO_TO_ONE) * (self.zeta(w) - xi)
        return w.log1p() / (between + self.log_g_slope(between))

    @_shared
    def m_tilde(self, w: Expansion) -> Expansion:
        if not w.vanishes:
            return bounded.apply(self.slab, "m_tilde", w)
        return moments.m_tilde(self.densities, w, self.zeta(w))

    @_shared
    def m1(self, mu: Expansion, w: Expansion) -> Expansion:
        if not mu.is_zero:
            raise NoExpansion("m₁ has an expansion only at μ = 0")
        return -self.m_tilde(w)

    @_shared
    def m2(self, mu: Expansion, w: Expansion) -> Expansion:
        if not (mu.is_zero and w.vanishes):
            raise NoExpansion("m₂ has an expansion only at μ = 0, as w → 0")
        return moments.null_m2(self.densities, w, self.zeta(w), self.m_tilde(w))


def _log_Phi_bar(x: Expansion) -> Expansion:
    return normal.log_phi(x) + normal.mills(x).log()


def _decimal(text: str) -> Coefficient:
    mantissa, _, exponent = text.lower().partition("e")
    try:
        ratio, power = Fraction(mantissa), int(exponent or 0)
    except ValueError:
        raise Unsure(f"{text} is not a finite number") from None
    digits, ten = Coefficient.of(fmpq(ratio.numerator, ratio.denominator)), Coefficient.of(10)
    if abs(power) > _LONGEST_EXPONENT:
        return digits * ten.log().scaled(power).exp()
    return digits.scaled(fmpq(10) ** power)
