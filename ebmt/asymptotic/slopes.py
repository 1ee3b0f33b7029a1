"""Expansions with their derivatives along one variable, for a monotonicity (fact 26).

An expansion is never differentiated, since nothing is known of its remainder's slope. The chain
rule is applied to the claim's formula, and the result is expanded.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ebmt.asymptotic.expansions import Expansion
from ebmt.asymptotic.formulas import Formulas, NoExpansion
from ebmt.asymptotic.model import TailModel
from ebmt.certified.jets import Unsure


@dataclass(frozen=True, eq=False)
class Sloped:
    value: Expansion
    slope: Expansion

    def lift(self, other: Sloped | Expansion | float) -> Sloped:
        if isinstance(other, Sloped):
            return other
        return Sloped(self.value.lift(other), self.value.lift(0))

    def __add__(self, other: Sloped | float) -> Sloped:
        other = self.lift(other)
        return Sloped(self.value + other.value, self.slope + other.slope)

    def __neg__(self) -> Sloped:
        return Sloped(-self.value, -self.slope)

    def __sub__(self, other: Sloped | float) -> Sloped:
        return self + -self.lift(other)

    def __rsub__(self, other: float) -> Sloped:
        return -self + other

    def __mul__(self, other: Sloped | float) -> Sloped:
        other = self.lift(other)
        return Sloped(self.value * other.value, self.slope * other.value + self.value * other.slope)

    def __truediv__(self, other: Sloped | float) -> Sloped:
        other = self.lift(other)
        ratio = self.value / other.value
        return Sloped(ratio, (self.slope - ratio * other.slope) / other.value)

    def __rtruediv__(self, other: float) -> Sloped:
        return self.lift(other) / self

    def __pow__(self, other: Sloped | float) -> Sloped:
        other = self.lift(other)
        base, p = self.value, other.value
        slope = self.slope if self.slope.is_zero else p * base ** (p - 1) * self.slope
        if not other.slope.is_zero:
            slope += base**p * base.log() * other.slope
        return Sloped(base**p, slope)

    def __abs__(self) -> Sloped:
        if self.slope.is_zero:
            return self.lift(abs(self.value))
        if not self.value.sign:
            raise Unsure("an absolute value may have a corner")
        return self if self.value.sign > 0 else -self

    __radd__ = __add__
    __rmul__ = __mul__


def _chained(name: str, derivative: Callable[[Any, Expansion, Expansion], Any] | None) -> Any:
    """Return a method for the function f of this name. `derivative(m, x, f(x))` is f′(x)."""

    def method(self: SlopeModel, x: Any) -> Sloped:
        x = self.num(x)
        value = getattr(self.plain, name)(x.value)
        if x.slope.is_zero:
            return x.lift(value)
        if derivative is None:
            raise NoExpansion(f"the slope of {name} has no expansion")
        return Sloped(value, derivative(self.plain, x.value, value) * x.slope)

    return method


def _rise(m: TailModel, x: Expansion) -> Expansion:
    """Return the slope of log(g/φ)."""
    return x + m.log_g_slope(x)


def _tail_rise(m: TailModel, x: Expansion) -> Expansion:
    """Return the slope of log(Ḡ/Φ̄)."""
    return m.phi(x) / m.Phi_bar(x) - m.g(x) / m.G_bar(x)


class SlopeModel(Formulas):
    """See `ebmt.model.Model`. A plain expansion counts as constant along the variable."""

    def __init__(self, plain: TailModel) -> None:
        self.plain, self.slab = plain, plain.slab
        self.pi, self.Lambda = self.num(plain.pi), self.num(plain.Lambda)

    def num(self, value: Any) -> Sloped:
        if isinstance(value, Sloped):
            return value
        return Sloped(self.plain.num(value), self.plain.num(0))

    def share(self, w: Any) -> Sloped:
        self.plain.share(self.num(w).value)
        return self.num(w)

    def maximum(self, x: Any, y: Any) -> Sloped:
        x, y = self.num(x), self.num(y)
        sign = (x.value - y.value).sign
        return x if sign > 0 else y if sign < 0 else (x + y + abs(x - y)) / 2

    exp = _chained("exp", lambda m, x, f: f)
    log = _chained("log", lambda m, x, f: 1 / x)
    sqrt = _chained("sqrt", lambda m, x, f: 0.5 / f)
    phi = _chained("phi", lambda m, x, f: -x * f)
    Phi_bar = _chained("Phi_bar", lambda m, x, f: -m.phi(x))
    Phi_bar_inv = _chained("Phi_bar_inv", lambda m, y, f: -1 / m.phi(f))
    g = _chained("g", lambda m, x, f: f * m.log_g_slope(x))
    G_bar = _chained("G_bar", lambda m, x, f: -m.g(x))
    beta = _chained("beta", lambda m, x, f: (1 + f) * _rise(m, x))
    xi = _chained("xi", lambda m, u, f: -1 / (u * _rise(m, f)))
    zeta = _chained("zeta", lambda m, w, f: -1 / (w * (1 + w) * _rise(m, f)))
    chi = _chained("chi", lambda m, u, f: -1 / (u * _tail_rise(m, f)))
    m_tilde = _chained("m_tilde", lambda m, w, f: m.m2(0, w))
    gamma, g_minus = _chained("gamma", None), _chained("g_minus", None)
    log_g_slope = _chained("log_g_slope", None)

    def zeta_minus_xi(self, w: Any) -> Sloped:
        return self.zeta(w) - self.xi(w)

    def m1(self, mu: Any, w: Any) -> Sloped:
        raise NoExpansion("the slopes of m₁ and m₂ have no expansion")

    m2 = m1
