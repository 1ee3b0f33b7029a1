"""Closed intervals with exact ends. Unlike a ball, one can run from 1e-300 to 1."""

from __future__ import annotations

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context

from flint import arb, fmpq

from ebmt.certified.jets import ZERO, Unsure


def rounded(end: arb, digits: int, rounding: str) -> str:
    """Return an exact number as a decimal, rounded down or up."""
    context = Context(digits, rounding, MIN_EMIN, MAX_EMAX, traps=[])
    # Arb's digits are within 10^exponent·radius of the number, so step outwards by that first.
    middle, radius, exponent = map(int, end.mid_rad_10exp(2 * digits))
    outer = middle + (radius if rounding == ROUND_CEILING else -radius)
    value = context.create_decimal(f"{outer}e{exponent}").normalize(context)
    return f"{value:f}" if abs(value.adjusted()) < digits else f"{value:e}".replace("+", "")


class Interval:
    """The numbers from the bottom of the ball `low` to the top of the ball `high`."""

    __slots__ = ("high", "low")

    def __init__(self, low: arb, high: arb) -> None:
        if not (low.is_finite() and high.is_finite()):
            raise Unsure("a bound is not finite")
        self.low, self.high = low.lower(), high.upper()

    @staticmethod
    def of(*values: arb | fmpq | int) -> Interval:
        """Return an interval that holds all the values."""
        each = [Interval(ball, ball) for ball in map(arb, values)]
        return Interval(min(i.low for i in each), max(i.high for i in each))

    @property
    def sign(self) -> int:
        """1 or −1 if that is the strict sign of every member, and otherwise 0."""
        return 1 if self.low > 0 else -1 if self.high < 0 else 0

    @property
    def middle(self) -> arb:
        return ((self.low + self.high) / 2).mid()

    def with_zero(self) -> Interval:
        return Interval(min(self.low, ZERO), max(self.high, ZERO))

    def __add__(self, other: Interval) -> Interval:
        return Interval(self.low + other.low, self.high + other.high)

    def __neg__(self) -> Interval:
        return Interval(-self.high, -self.low)

    def __abs__(self) -> Interval:
        return Interval(max(self.low, -self.high, ZERO), max(-self.low, self.high))

    def __mul__(self, other: Interval) -> Interval:
        a, b = (self, other) if other.low >= 0 else (other, self)
        if b.low >= 0:
            least = a.low * (b.low if a.low >= 0 else b.high)
            return Interval(least, a.high * (b.high if a.high >= 0 else b.low))
        return Interval.of(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high)

    def __pow__(self, p: fmpq) -> Interval:
        if (p < 0 and not self.sign) or (p.q > 1 and self.low < 0):
            raise Unsure("the base of a power may be outside its domain")
        base = self if p.p % 2 else abs(self)  # on which the power is monotone
        return Interval.of(base.low**p, base.high**p)

    def exp(self) -> Interval:
        return Interval(self.low.exp().nonnegative_part(), self.high.exp())

    def log(self) -> Interval:
        return Interval(self.low.log(), self.high.log())

    def __repr__(self) -> str:
        """Show four digits of each end, rounded outwards."""
        return f"[{rounded(self.low, 4, ROUND_FLOOR)}, {rounded(self.high, 4, ROUND_CEILING)}]"


JUST_ZERO, JUST_ONE, ZERO_TO_ONE = Interval.of(0), Interval.of(1), Interval.of(0, 1)
