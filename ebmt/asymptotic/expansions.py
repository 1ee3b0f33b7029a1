"""The number that a claim computes with in its tail: exact terms, and one explicit remainder."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from flint import arb, fmpq

from ebmt.asymptotic import orders
from ebmt.asymptotic.coefficients import EMPTY, NOUGHT, UNITY, Coefficient, Product, joined
from ebmt.asymptotic.coefficients import sum_of_products as combine
from ebmt.asymptotic.intervals import JUST_ONE, JUST_ZERO, ZERO_TO_ONE, Interval
from ebmt.asymptotic.orders import CONSTANT, LINEAR, LOG, SQUARE, Exponents, Order, extent, times
from ebmt.asymptotic.text import added, multiple
from ebmt.certified.jets import Unsure
from ebmt.certified.numbers import exact

Pairs = list[tuple[Coefficient, Coefficient]]

_EXPONENTIALS = 2  # how many exponential rates keep exact terms
_EXPONENTS = (SQUARE, LINEAR, LOG)  # the orders whose multiples have an order as their exponential


class Bound(NamedTuple):
    """θ·unit·order, where θ is some function of y and the parameters with values in `range`."""

    order: Order
    unit: Product
    range: Interval

    def times(self, other: Bound) -> Bound:
        unit = joined(self.unit, other.unit, 1)
        return Bound(times(self.order, other.order), unit, self.range * other.range)


def _bound(order: Order, c: Coefficient) -> Bound:
    return Bound(order, c.unit, c.in_units)


def _size(bound: Bound) -> tuple[float, ...]:
    return bound.order.size


def merged(bounds: list[Bound], start: int | arb) -> Bound:
    """Bound a sum by a multiple of its largest order, on y ≥ start (fact 17)."""
    if not bounds:
        return Bound(CONSTANT, EMPTY, JUST_ZERO)
    top, total = max(bounds, key=_size), JUST_ZERO
    for order, unit, range_ in bounds:
        if unit is not top.unit:
            range_ *= joined(unit, top.unit, -1).range
        if order is not top.order:
            range_ *= extent(times(order, top.order, -1), start)
        total += range_
    return Bound(top.order, top.unit, total)


@dataclass(frozen=True)
class Tail:
    """The half-line y ≥ `start`, on which terms are kept to `depth` powers of y below the first."""

    start: int
    depth: int

    @property
    def y(self) -> Expansion:
        return Expansion(self, {LINEAR: UNITY})

    def constant(self, value: Coefficient | fmpq | int) -> Expansion:
        c = value if isinstance(value, Coefficient) else Coefficient.of(value)
        return Expansion(self, {CONSTANT: c} if c else {})

    def within(self, range_: Interval) -> Expansion:
        """Return some function with values in this range."""
        return Expansion(self, {}, Bound(CONSTANT, EMPTY, range_))

    def _remainder(self, rests: list[Bound]) -> Bound:
        try:
            return merged(rests, self.start)
        except Unsure:
            # Which order is the largest may depend on a parameter, as with w^(2c) and w.
            ceiling = Bound(orders.above([rest.order for rest in rests]), EMPTY, JUST_ZERO)
            return merged([ceiling, *rests], self.start)

    def gathered(self, products: Mapping[Order, Pairs], rests: list[Bound]) -> Expansion:
        """Add up products of coefficients, by order. The deep ones join the remainder."""
        terms: dict[Order, Coefficient] = {}
        rests = [rest for rest in rests if not (rest.range.low == 0 == rest.range.high)]
        floor = max(map(_size, rests), default=(-math.inf,))
        first_power: dict[tuple[float, ...], float] = {}
        first_log: dict[tuple[float, ...], float] = {}
        for order in sorted(products, key=lambda order: order.size, reverse=True):
            size, pairs = order.size, products[order]
            if size < floor:
                rests += [
                    Bound(order, joined(c.unit, d.unit, 1), c.in_units * d.in_units)
                    for c, d in pairs
                ]
            elif c := combine(pairs):
                below = first_power.setdefault(size[:2], size[2]) - size[2]
                logs = first_log.setdefault(size[:3], size[3]) - size[3]
                if max(below, logs) > self.depth or len(first_power) > _EXPONENTIALS:
                    rests.append(_bound(order, c))
                    floor = size
                else:
                    terms[order] = c
        return Expansion(self, terms, self._remainder(rests) if rests else None)


class Expansion:
    """Σ coefficient·order + remainder, an equation that holds at every y of the tail.

    The terms are in falling order, and none is below the remainder.
    """

    def __init__(
        self, tail: Tail, terms: dict[Order, Coefficient], rest: Bound | None = None
    ) -> None:
        self.tail, self.terms, self.rest = tail, terms, rest

    def lift(self, other: Expansion | fmpq | float) -> Expansion:
        if isinstance(other, Expansion):
            return other
        return self.tail.constant(other if isinstance(other, fmpq) else exact(other))

    @property
    def _rests(self) -> list[Bound]:
        return [self.rest] if self.rest else []

    @cached_property
    def bounds(self) -> list[Bound]:
        return [_bound(order, c) for order, c in self.terms.items()] + self._rests

    @cached_property
    def bound(self) -> Bound:
        """The whole number as a multiple of its leading order."""
        return merged(self.bounds, self.tail.start)

    @property
    def order(self) -> Order:
        return next(iter(self.terms), self.rest.order if self.rest else CONSTANT)

    @property
    def lead(self) -> Coefficient:
        """The exact coefficient of the leading order."""
        return self.terms.get(self.order, NOUGHT)

    @property
    def grows(self) -> bool:
        return self.order.size > CONSTANT.size

    @property
    def vanishes(self) -> bool:
        return self.order.size < CONSTANT.size

    @property
    def is_zero(self) -> bool:
        return not (self.terms or self.rest)

    @property
    def constant(self) -> Coefficient | None:
        """The number as a coefficient, if it is exactly one."""
        return None if self.rest or self.terms.keys() - {CONSTANT} else self.lead

    @property
    def range(self) -> Interval:
        order, unit, range_ = self.bound
        return range_ * unit.range * extent(order, self.tail.start)

    def _over(self, scale: Bound, y: Interval) -> Interval:
        if not y.low >= self.tail.start:
            raise ValueError(f"the expansion holds for y ≥ {self.tail.start}; got {y}")
        total = JUST_ZERO
        for order, unit, range_ in self.bounds:
            ratio = times(order, scale.order, -1).on(y)
            total += range_ * joined(unit, scale.unit, -1).range * ratio
        return total

    def at(self, y: arb) -> Interval:
        """Return an interval that holds the value at one point of the tail."""
        return self._over(Bound(CONSTANT, EMPTY, JUST_ONE), Interval.of(y))

    def scaled_on(self, window: Interval) -> Interval:
        """Return the range on a window of the tail, after division by something positive."""
        return self._over(self.bounds[0], window) if self.bounds else JUST_ZERO

    @property
    def sign(self) -> int:
        """1 or −1 if that is certainly the strict sign on the whole tail, and otherwise 0."""
        signs = {c.sign for c in self.terms.values()} | {r.range.sign for r in self._rests}
        return signs.pop() if signs in ({1}, {-1}) else self.bound.range.sign

    @property
    def is_nonnegative(self) -> bool:
        return self.sign > 0 or bool(self.bound.range.low >= 0)

    def require_positive(self, what: str) -> None:
        if not self.sign > 0:
            raise Unsure(f"{what} may be outside its domain")

    def rough(self) -> Expansion:
        """Return the same number, known only through its bound. It is cheap to compute with."""
        return Expansion(self.tail, {}, self.bound)

    def _sum(self, other: Expansion) -> Expansion:
        products: dict[Order, Pairs] = defaultdict(list)
        for order, c in (*self.terms.items(), *other.terms.items()):
            products[order].append((c, UNITY))
        return self.tail.gathered(products, self._rests + other._rests)

    def __add__(self, other: Expansion | fmpq | float) -> Expansion:
        return self._sum(self.lift(other))

    def __neg__(self) -> Expansion:
        rest = self.rest and self.rest._replace(range=-self.rest.range)
        return Expansion(self.tail, {order: c.scaled(-1) for order, c in self.terms.items()}, rest)

    def __sub__(self, other: Expansion | fmpq | float) -> Expansion:
        return self.tail.constant(0) if other is self else self._sum(-self.lift(other))

    def __rsub__(self, other: fmpq | float) -> Expansion:
        return -self + other

    def __mul__(self, other: Expansion | fmpq | float) -> Expansion:
        other = self.lift(other)
        products: dict[Order, Pairs] = defaultdict(list)
        for first, c in self.terms.items():
            for second, d in other.terms.items():
                products[times(first, second)].append((c, d))
        # Fact 17: (P + r)(Q + s) = PQ + r(Q + s) + sP.
        rests = [self.rest.times(other.bound)] if self.rest else []
        if other.rest and self.terms:
            rests.append(other.rest.times(merged(self.bounds[: len(self.terms)], self.tail.start)))
        return self.tail.gathered(products, rests)

    def __truediv__(self, other: Expansion | fmpq | float) -> Expansion:
        inverse = self.lift(other)._inverse
        return self.tail.constant(1) if other is self else self * inverse

    def __rtruediv__(self, other: fmpq | float) -> Expansion:
        return self._inverse * other

    __radd__ = __add__
    __rmul__ = __mul__

    @cached_property
    def _inverse(self) -> Expansion:
        return -((-self) ** -1) if self.sign < 0 else self**-1

    def _without_lead(self) -> Expansion:
        return Expansion(self.tail, dict(list(self.terms.items())[1:]), self.rest)

    def __abs__(self) -> Expansion:
        if self.is_nonnegative or (-self).is_nonnegative:
            return self if self.is_nonnegative else -self
        # Fact 19: |u + v| is within |v| of |u|.
        order, unit, range_ = self._without_lead().bound
        if self.terms:
            doubt = Bound(order, unit, abs(range_) * Interval.of(-1, 1))
            return self.tail.gathered({self.order: [(abs(self.lead), UNITY)]}, [doubt])
        return Expansion(self.tail, {}, Bound(order, unit, abs(range_)))

    def _split(self, what: str) -> tuple[Order, Coefficient, Expansion]:
        """Return M, c > 0 and h > −1, for which the number is c·M·(1 + h)."""
        if self.lead.sign > 0:
            over = Expansion(self.tail, {times(CONSTANT, self.order, -1): self.lead ** fmpq(-1)})
            h = self._without_lead() * over
            if h.range.low > -1:
                return self.order, self.lead, h
        if self.terms and not (self.rest and self.rest.order is self.order):
            raise Unsure(f"{what} may be outside its domain")
        # Fact 19: with no exact leading term, the whole multiple of the order gets a name.
        self.require_positive(what)
        order, unit, range_ = self.bound
        named = Coefficient({unit: fmpq(1)}) * Coefficient.within("θ", range_, positive=True)
        return order, named, self.tail.constant(0)

    def _taylor(
        self, term: Callable[[int], fmpq], scaled_derivative: Callable[[int, Interval], Interval]
    ) -> Expansion:
        """Return f(h) for a bounded h, by Taylor's formula with Lagrange's remainder (fact 18).

        `term(n)` is f⁽ⁿ⁾(0)/n!, and `scaled_derivative(n, I)` holds f⁽ⁿ⁾/n! on an interval I.
        """
        tail, (*rate, power, _) = self.tail, self.order.size
        if self.is_zero:
            return tail.constant(term(0))
        if not self.vanishes:
            return tail.within(scaled_derivative(0, self.range))
        if any(rate) or not self.terms:
            n = 2 if self.terms else 1
        else:
            n = 1 + max(1, int(tail.depth / max(-power, 1)))
        total = tail.within(scaled_derivative(n, self.range.with_zero()))
        for i in reversed(range(n)):
            total = total * self + term(i)
        return total

    def __pow__(self, other: Expansion | fmpq | float) -> Expansion:
        exponent = self.lift(other)
        p = None if exponent.constant is None else exponent.constant.rational
        if p is None or p.height_bits() > _PLAIN_POWER_BITS:
            return (exponent * self.log()).exp()
        if p.q == 1 and p >= 0:
            if p < 2:
                return self if p else self.tail.constant(1)
            half = self ** (int(p.p) // 2)
            return half * half * self if p.p % 2 else half * half
        if p.q == 1 and p < -1:
            return self._inverse**-p
        if p > 0 and self.is_zero:
            return self
        if p == -1 and self.sign < 0:
            return self._inverse
        order, c, h = self._split("a divisor" if p == -1 else "the base of a power")

        def binomial(n: int) -> fmpq:
            return math.prod(((p - i) / (i + 1) for i in range(n)), start=fmpq(1))

        series = h._taylor(
            binomial, lambda n, x: Interval.of(binomial(n)) * (JUST_ONE + x) ** (p - n)
        )
        return series * Expansion(self.tail, {times(CONSTANT, order, p): c**p})

    def log(self) -> Expansion:
        return self._log

    @cached_property
    def _log(self) -> Expansion:
        order, c, h = self._split("the argument of log")
        *exponents, b = order.exponents
        if b:
            raise Unsure("log log y has no expansion")
        parts = zip((*_EXPONENTS, CONSTANT), (*exponents, c.log()), strict=True)
        return Expansion(self.tail, {unit: d for unit, d in parts if d}) + h._taylor(*_LOG1P)

    def log1p(self) -> Expansion:
        return (1 + self).log()

    def exp(self) -> Expansion:
        terms = dict(self.terms)
        *exponents, c = (terms.pop(unit, NOUGHT) for unit in (*_EXPONENTS, CONSTANT))
        lead = Expansion(self.tail, {orders.order(Exponents(*exponents)): c.exp()})
        h = Expansion(self.tail, terms, self.rest)
        return lead * (h._exp_from_above() if h.grows else h._taylor(*_EXP))

    def _exp_from_above(self) -> Expansion:
        """Return the exponential of what is no multiple of y², y or log y, by a bound (fact 19)."""
        order, unit, range_ = self.bound
        most, start = (range_ * unit.range).high, self.tail.start
        if most < 0:
            below = next((u for u in _EXPONENTS if u.size <= order.size), CONSTANT)
            slot, rate = below, most / extent(times(below, order, -1), start).high
        else:
            slot = next((u for u in reversed(_EXPONENTS) if u.size >= order.size), SQUARE)
            rate = most * extent(times(order, slot, -1), start).high
        if not (rate.is_finite() and (rate.is_zero() or 1 / _WILDEST < abs(rate) < _WILDEST)):
            raise Unsure("an exponent has no useful bound")
        cap = Expansion(self.tail, {slot: Coefficient.of(rate.upper().fmpq())}).exp()
        return cap * self.tail.constant(Coefficient.within("θ", ZERO_TO_ONE, positive=True))

    def __bool__(self) -> bool:
        raise TypeError("a claim cannot branch on a number; use m.minimum or m.maximum")

    def __eq__(self, other: object) -> bool:
        return bool(self)

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        parts = [*self.terms.items(), *((r.order, r.range * r.unit.range) for r in self._rests)]
        return added([multiple(str(c), str(order)) for order, c in parts])


_PLAIN_POWER_BITS = 10  # a longer rational exponent goes through exp and log
_WILDEST = arb(2) ** 1000  # beyond this a rate is too long to write as a fraction


def _log_term(n: int) -> fmpq:
    return fmpq((-1) ** (n + 1), n) if n else fmpq(0)


def _log_derivative(n: int, x: Interval) -> Interval:
    return Interval.of(_log_term(n)) * (JUST_ONE + x) ** fmpq(-n) if n else (JUST_ONE + x).log()


def _exp_term(n: int) -> fmpq:
    return fmpq(1, math.factorial(n))


_LOG1P = _log_term, _log_derivative
_EXP = _exp_term, lambda n, x: Interval.of(_exp_term(n)) * x.exp()
