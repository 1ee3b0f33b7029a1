"""Orders of magnitude: the functions exp(c₂y² + c₁y)·yᵃ·(log y)ᵇ of a large variable y."""

from __future__ import annotations

from typing import NamedTuple

from flint import arb, fmpq

from ebmt.asymptotic.coefficients import NOUGHT, UNITY, Coefficient, tabled
from ebmt.asymptotic.intervals import JUST_ONE, Interval
from ebmt.asymptotic.text import added, multiple, raised
from ebmt.certified.jets import ZERO, Unsure

LEAST_START = 3  # fact 16 needs log y ≥ 1


class Exponents(NamedTuple):
    c2: Coefficient = NOUGHT
    c1: Coefficient = NOUGHT
    a: Coefficient = NOUGHT
    b: Coefficient = NOUGHT


class Order:
    """One such function. Its `size` sorts orders, and no proof depends on the sorting."""

    def __init__(self, exponents: Exponents) -> None:
        self.exponents = exponents
        self.ranges = [c.range for c in exponents]
        self.size = tuple(float(range_.middle) for range_ in self.ranges)

    def on(self, y: Interval) -> Interval:
        """Return the range on a window."""
        if self is CONSTANT:
            return JUST_ONE
        (c2, c1, a, b), log_y = self.ranges, y.log()
        return ((c2 * y + c1) * y + a * log_y + b * log_y.log()).exp()

    def __repr__(self) -> str:
        c2, c1, a, b = self.exponents
        inner = [multiple(str(c), unit) for c, unit in ((c2, "y²"), (c1, "y")) if c]
        parts = [f"exp({added(inner)})"] if inner else []
        parts += [raised(base, str(p)) for base, p in (("y", a), ("log(y)", b)) if p]
        return "·".join(parts)


CONSTANT = Order(Exponents())
LINEAR = Order(Exponents(a=UNITY))
SQUARE = Order(Exponents(a=Coefficient.of(2)))
LOG = Order(Exponents(b=UNITY))
_NAMED = {named.exponents: named for named in (CONSTANT, LINEAR, SQUARE, LOG)}


@tabled
def order(exponents: Exponents) -> Order:
    return _NAMED.get(exponents) or Order(exponents)


@tabled
def times(first: Order, second: Order, power: fmpq | int = 1) -> Order:
    """Return first·second^power."""
    pairs = zip(first.exponents, second.exponents, strict=True)
    return order(Exponents(*(c + d.scaled(power) for c, d in pairs)))


@tabled
def extent(of: Order, start: int | arb) -> Interval:
    """Return an interval that holds every value of an order on y ≥ start (fact 16)."""
    if of is CONSTANT:
        return JUST_ONE
    c2, c1, a, b = (range_.high for range_ in of.ranges)
    y = arb(start)
    log_y = y.log()
    if start >= LEAST_START and c2 <= 0 and 4 * c2 * y + c1 <= 0:
        exponential = ((c2 * y + c1) * y).exp()
        if (2 * c2 * y + c1) * y + a + max(b, ZERO) / log_y <= 0:
            return Interval(ZERO, exponential * y**a * log_y**b)
        if 2 * c2 * y + c1 <= 0 and a < 0 < b:
            return Interval(ZERO, exponential * (b / -a) ** b * (-b).exp())
    raise Unsure("a term may not stay bounded")


def above(orders: list[Order]) -> Order:
    """Propose an order above all of these, if parameters make them hard to compare."""
    shared: list[Coefficient] = []
    for column in zip(*(each.exponents for each in orders), strict=True):
        if len(set(column)) > 1:
            if all(c.rational is not None for c in column):
                break
            top = max(c.range.high for c in column)
            shared.append(Coefficient.of((top + abs(top) / 8).mid().fmpq()))  # with room to spare
            return order(Exponents(*shared))
        shared.append(column[0])
    raise Unsure("a term may not stay bounded")
