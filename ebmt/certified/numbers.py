"""The number that a claim computes with: a product of jets, whose factors cancel exactly.

So log(exp L) is L, Φ̄(x)/φ(x) has no Gaussian left in it, and a quantity that runs from 1e-300 to 1
over a box is known through its logarithm, which is nearly linear.
"""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import reduce
from operator import mul
from typing import Any

from flint import arb, fmpq

from ebmt.certified import curves
from ebmt.certified.densities import log_phi
from ebmt.certified.jets import ONE, ZERO, Jet, Power, Unsure

Powers = Mapping[Jet, Power]

_NONE: Powers = {}
_MINUS_ONE = -ONE
_ages = itertools.count()


class Inexact(ValueError):
    """A float stands for a number that it does not equal."""


def exact(value: float) -> fmpq:
    """Return a plain operand, unless it is a rounded float such as 0.1 or math.pi."""
    if isinstance(value, int | float) and math.isfinite(value):
        ratio = Fraction(value)
        # A short mantissa is no accident, except among the subnormal numbers.
        is_short = abs(ratio.numerator) < 2**20 and abs(value) >= sys.float_info.min
        if is_short or ratio == Fraction(str(value)):
            return fmpq(ratio.numerator, ratio.denominator)
    raise Inexact(f'{value!r} is not exact in binary; write a decimal as m.num("0.1")')


def _merge(a: Powers, b: Powers) -> Powers:
    if not (a and b):
        return a or b
    merged = dict(a)
    for jet, power in b.items():
        if total := merged.pop(jet, 0) + power:
            merged[jet] = total
    return merged


def _scale(powers: Powers, by: Power) -> Powers:
    return {jet: power * by for jet, power in powers.items()}


class Gaussian(Jet):
    """log φ(x), which remembers x."""

    __slots__ = ("x",)

    def __init__(self, x: Jet) -> None:
        jet = log_phi(x)
        super().__init__(jet.centre, jet.low, jet.high, jet.slopes, jet.parents)
        self.x = x


def _paired(exponents: Powers) -> list[tuple[Jet, Power]]:
    """List the terms, with log φ(a) − log φ(b) as (b − a)(b + a)/2: tight when a follows b."""
    bells = [jet for jet in exponents if isinstance(jet, Gaussian)]
    if len(bells) != 2 or exponents[bells[0]] != -exponents[bells[1]]:
        return list(exponents.items())
    a, b = bells
    others = [(jet, power) for jet, power in exponents.items() if jet not in bells]
    return [*others, ((b.x - a.x) * (b.x + a.x), exponents[a] * fmpq(1, 2))]


def once(key: Hashable, make: Callable[..., Enclosure], *arguments: Any) -> Enclosure:
    """Return `make(*arguments)`, and the same object when it is asked for again.

    That is how equal parts of a formula are recognised. The youngest argument keeps the result, so
    a constant holds on to nothing from the boxes that it has served.
    """
    keeper = arguments[0]
    for other in arguments[1:]:
        if isinstance(other, Enclosure) and other.age > keeper.age:
            keeper = other
    label = key, *(a.age if isinstance(a, Enclosure) else (type(a), a) for a in arguments)
    if label not in keeper.known:
        keeper.known[label] = make(*arguments)
    return keeper.known[label]


class Enclosure:
    """rest · ∏ factorᵖ · exp(Σ p·exponent), where each factor is positive on the whole box.

    `rest` therefore has the sign of the number, at every point of the box.
    """

    __slots__ = ("_jet", "age", "exponents", "factors", "known", "rest")

    def __init__(self, rest: Jet, factors: Powers = _NONE, exponents: Powers = _NONE) -> None:
        self.rest, self.factors, self.exponents = rest, factors, exponents
        self.age = next(_ages)
        self.known: dict[Hashable, Enclosure] = {}
        self._jet: Jet | None = None

    @staticmethod
    def of(value: Enclosure | Jet | arb | float) -> Enclosure:
        if isinstance(value, Enclosure):
            return value
        if not isinstance(value, Jet):
            number = value if isinstance(value, arb) else arb(exact(value))
            return Enclosure(ONE if number == 1 else Jet.constant(number))
        if value.is_constant or not (value.low > 0 or value.high < 0):
            return Enclosure(value)
        made = Enclosure(ONE, {value: 1}) if value.low > 0 else Enclosure(_MINUS_ONE, {-value: 1})
        made._jet = value
        return made

    @staticmethod
    def exp(exponent: Jet) -> Enclosure:
        return Enclosure(ONE, _NONE, {exponent: 1})

    @property
    def sign(self) -> int:
        """1 or −1 if that is the strict sign on the whole box, and otherwise 0."""
        return 1 if self.rest.low > 0 else -1 if self.rest.high < 0 else 0

    @property
    def is_one(self) -> bool:
        return not (self.factors or self.exponents) and self.rest.low == 1 == self.rest.high

    @property
    def centre(self) -> arb:
        """The value at the centre of the box."""
        value = self.rest.centre
        for jet, power in self.factors.items():
            value *= jet.centre**power
        if self.exponents:
            value *= sum((jet.centre * p for jet, p in self.exponents.items()), ZERO).exp()
        return value

    @property
    def jet(self) -> Jet:
        """The number multiplied out."""
        if self._jet is None:
            parts = [curves.power(jet, power) for jet, power in self.factors.items()]
            if self.exponents:
                parts.append(curves.exp(Enclosure(ONE, _NONE, self.exponents).log()))
            if self.rest is not ONE or not parts:
                parts.append(self.rest)
            whole = reduce(mul, parts)
            self._jet = whole.cut(ZERO) if whole.low < 0 <= self.rest.low else whole
        return self._jet

    def log(self) -> Jet:
        terms = [(curves.log(jet), power) for jet, power in self.factors.items()]
        terms += _paired(self.exponents)
        if self.rest is not ONE:
            terms.append((curves.log(self.rest), 1))
        return terms[0][0] if len(terms) == 1 and terms[0][1] == 1 else Jet.combine(terms)

    def _times(self, other: Enclosure | float) -> Enclosure:
        other = Enclosure.of(other)
        if other.is_one or self.is_one:
            return self if other.is_one else other
        a, b = self.rest, other.rest
        rest = a if b is ONE else b if a is ONE else curves.square(a) if a is b else a * b
        factors = _merge(self.factors, other.factors)
        return Enclosure(rest, factors, _merge(self.exponents, other.exponents))

    def _over(self, other: Enclosure | float) -> Enclosure:
        other = Enclosure.of(other)
        if not other.sign:
            raise Unsure("a divisor may be 0", other.rest)
        if other.is_one:
            return self
        if self.rest is other.rest:
            rest = ONE
        elif other.rest is ONE:
            rest = self.rest
        else:
            rest = (self.rest if other.sign > 0 else -self.rest) * curves.power(abs(other.rest), -1)
        factors = _merge(self.factors, _scale(other.factors, -1))
        return Enclosure(rest, factors, _merge(self.exponents, _scale(other.exponents, -1)))

    def _plus(self, other: Enclosure | float, sign: int) -> Enclosure:
        """Return self + sign·other. With exponentials, the larger term is factored out."""
        other = Enclosure.of(other)
        if self is other and sign < 0:
            return Enclosure.of(0)
        if self.exponents or other.exponents:
            first = not abs(self.centre) < abs(other.centre)
            large, small = (self, other) if first else (other, self)
            agree = sign * self.sign * other.sign
            if agree > 0 or (agree < 0 and large.exponents):
                ratio = abs(small._over(large)).log()
                lead = large if first or sign > 0 else -large
                if agree > 0:
                    return lead._times(Enclosure.exp(curves.softplus(ratio)))
                return lead._times(Enclosure.of(-curves.expm1(ratio)))
            if large.exponents:
                unit = Enclosure(ONE, large.factors, large.exponents)
                terms = (self._over(unit).jet, 1), (other._over(unit).jet, sign)
                return unit._times(Enclosure.of(Jet.combine(terms)))
        return Enclosure.of(Jet.combine(((self.jet, 1), (other.jet, sign))))

    def _power(self, other: Enclosure | float) -> Enclosure:
        if isinstance(other, Enclosure):
            return Enclosure.exp(self.log() * other.jet)
        p = exact(other)
        if p == 0 or p == 1:
            return self if p else Enclosure.of(1)
        if p.q == 1 and not self.sign > 0:
            if p < 0:
                return 1 / self ** -int(p.p)
            return self * self ** (int(p.p) - 1) if p.p % 2 else (self * self) ** (int(p.p) // 2)
        rest = ONE if self.rest is ONE else curves.power(self.rest, p)
        return Enclosure(rest, _scale(self.factors, p), _scale(self.exponents, p))

    def _with_rest(self, rest: Jet) -> Enclosure:
        return Enclosure(ONE if rest.low == 1 == rest.high else rest, self.factors, self.exponents)

    def __add__(self, other: Enclosure | float) -> Enclosure:
        return once("+", Enclosure._plus, self, other, 1)

    def __sub__(self, other: Enclosure | float) -> Enclosure:
        return once("+", Enclosure._plus, self, other, -1)

    def __rsub__(self, other: float) -> Enclosure:
        return once("from", lambda x, c: Enclosure.of(c)._plus(x, -1), self, other)

    def __mul__(self, other: Enclosure | float) -> Enclosure:
        return once("*", Enclosure._times, self, other)

    def __truediv__(self, other: Enclosure | float) -> Enclosure:
        return once("/", Enclosure._over, self, other)

    def __rtruediv__(self, other: float) -> Enclosure:
        return once("into", lambda x, c: Enclosure.of(c)._over(x), self, other)

    def __pow__(self, other: Enclosure | float) -> Enclosure:
        return once("**", Enclosure._power, self, other)

    def __neg__(self) -> Enclosure:
        return once("-", lambda x: x._with_rest(-x.rest), self)

    def __abs__(self) -> Enclosure:
        if self.rest.low >= 0:
            return self
        return once("abs", lambda x: x._with_rest(abs(x.rest)), self)

    __radd__ = __add__
    __rmul__ = __mul__

    def __bool__(self) -> bool:
        raise TypeError("a claim cannot branch on a number; use m.minimum or m.maximum")

    def __eq__(self, other: object) -> bool:
        return bool(self)

    def __repr__(self) -> str:
        return f"[{self.jet.low.str(17, radius=False)}, {self.jet.high.str(17, radius=False)}]"


def logistic(log_odds: Jet) -> Enclosure:
    """Return t = 1/(1 + exp(−log_odds)), which knows 1 − t without a subtraction."""
    odds = Enclosure.exp(log_odds)
    total = odds + 1
    t = odds._over(total)
    once("from", lambda *_: 1 / total, t, 1)
    return t
