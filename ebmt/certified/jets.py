"""A function on a box, known through its range, its central value and its slopes.

The box is scaled to [−1, 1] in each variable. By the mean value theorem the function stays within
Σ|slope| of its central value, and every operation cuts its range down to that. So terms that
cancel in a formula also cancel in its enclosure, to first order.
"""

from __future__ import annotations

from collections.abc import Iterable

from flint import arb, arb_poly, fmpq

Interval = tuple[arb, arb]  # exact ends; unlike a ball, it can run from 1e-300 to 1
Power = int | fmpq

ZERO, UNIT, ANYTHING = arb(0), arb(0, 1), arb(0, arb("inf"))
_FLAT, _ENDLESS = arb_poly(), arb.pos_inf()


class Unsure(ValueError):
    """No enclosure was found on this box. A smaller one may have one.

    `culprit` is the quantity whose range was too wide.
    """

    def __init__(self, reason: str, culprit: Jet | None = None) -> None:
        super().__init__(reason)
        self.culprit = culprit


def hull(*balls: arb) -> Interval:
    """Return an interval that holds all the balls."""
    if not all(ball.is_finite() for ball in balls):
        raise Unsure("a bound is not finite")
    return min(ball.lower() for ball in balls), max(ball.upper() for ball in balls)


def ball(interval: Interval) -> arb:
    return interval[0].union(interval[1])


def product(a: Interval, b: Interval) -> Interval:
    if a[0] >= 0 and b[0] >= 0:
        return (a[0] * b[0]).lower(), (a[1] * b[1]).upper()
    return hull(a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1])


def spread(slopes: arb_poly) -> arb:
    """Return ±Σ|slope|, the most that a function can move from the centre of the box."""
    return UNIT * sum(map(abs, slopes.coeffs()), ZERO)


def direction(low: arb, high: arb) -> int | None:
    """Return 1 if the interval has nothing below 0, −1 if nothing above, 0 if both, else None."""
    if low >= 0:
        return 0 if high <= 0 else 1
    return -1 if high <= 0 else None


class Jet:
    """A Lipschitz function on the box.

    Attributes
    ----------
    centre : arb
        Holds its value at the centre.
    low, high : arb
        Exact bounds on all its values.
    slopes : arb_poly
        Used as a vector: coefficient i ≥ 1 holds every slope in variable i. It may be infinite.
    parents : tuple
        The jets that it is a function of, each with its `direction` in that argument.
    """

    __slots__ = ("centre", "high", "logarithm", "low", "parents", "slopes")

    def __init__(
        self,
        centre: arb,
        low: arb,
        high: arb,
        slopes: arb_poly = _FLAT,
        parents: tuple[tuple[int | None, Jet], ...] = (),
    ) -> None:
        near = centre + spread(slopes)
        if near > low:
            low = near
        if near < high:
            high = near
        if not (low.is_finite() and high.is_finite()):
            raise Unsure("a bound is not finite", parents[0][1] if parents else None)
        self.centre, self.low, self.high = centre, low.lower(), high.upper()
        self.slopes, self.parents = slopes, parents
        self.logarithm: Jet | None = None

    @staticmethod
    def constant(value: arb) -> Jet:
        return Jet(value, value, value)

    @staticmethod
    def variable(slot: int, low: arb, high: arb) -> Jet:
        """Return the coordinate that runs from `low` to `high` as variable `slot` ≥ 1 does."""
        return Jet((low + high) / 2, low, high, arb_poly([0] * slot + [(high - low) / 2]))

    @staticmethod
    def within(interval: Interval, *arguments: Jet) -> Jet:
        """Return a function of the arguments of which only the range is known."""
        slots = range(max(len(argument.slopes) for argument in arguments))
        moves = [any(not argument.slopes[i].is_zero() for argument in arguments) for i in slots]
        return Jet(ball(interval), *interval, arb_poly([ANYTHING if m else ZERO for m in moves]))

    @staticmethod
    def combine(terms: Iterable[tuple[Jet, Power]]) -> Jet:
        """Return a linear combination."""
        centre = low = high = ZERO
        slopes, parents = _FLAT, []
        for jet, weight in terms:
            if weight == 1:
                centre, slopes = centre + jet.centre, slopes + jet.slopes
                low, high = low + jet.low, high + jet.high
            else:
                least, most = (jet.low, jet.high) if weight > 0 else (jet.high, jet.low)
                by = arb(weight)
                centre, slopes = centre + jet.centre * by, slopes + jet.slopes * by
                low, high = low + least * by, high + most * by
            parents.append((1 if weight > 0 else -1, jet))
        return Jet(centre, low, high, slopes, tuple(parents))

    @property
    def range(self) -> Interval:
        return self.low, self.high

    @property
    def is_constant(self) -> bool:
        return not len(self.slopes)

    def __add__(self, other: Jet) -> Jet:
        return Jet.combine(((self, 1), (other, 1)))

    def __sub__(self, other: Jet) -> Jet:
        return Jet.combine(((self, 1), (other, -1)))

    def __neg__(self) -> Jet:
        return Jet(-self.centre, -self.high, -self.low, -self.slopes, ((-1, self),))

    def __mul__(self, other: Jet) -> Jet:
        mine, theirs = self.range, other.range
        slopes = self.slopes * ball(theirs) + other.slopes * ball(mine)
        parents = (direction(*theirs), self), (direction(*mine), other)
        return Jet(self.centre * other.centre, *product(mine, theirs), slopes, parents)

    def __abs__(self) -> Jet:
        if self.low >= 0:
            return self
        if self.high <= 0:
            return -self
        return Jet(abs(self.centre), ZERO, max(-self.low, self.high), self.slopes * UNIT)

    def maximum(self, other: Jet) -> Jet:
        lead = self - other
        if lead.low >= 0 or lead.high <= 0:
            return self if lead.low >= 0 else other
        slots = range(max(len(self.slopes), len(other.slopes)))
        slopes = arb_poly([self.slopes[i].union(other.slopes[i]) for i in slots])
        low, high = max(self.low, other.low), max(self.high, other.high)
        return Jet(self.centre.max(other.centre), low, high, slopes, ((1, self), (1, other)))

    def cut(self, low: arb, high: arb = _ENDLESS) -> Jet:
        """Return the same function, given that its values are between these exact bounds."""
        low, high = max(self.low, low), min(self.high, high)
        return Jet(self.centre, low, high, self.slopes, ((1, self),))

    def trend(self, slot: int) -> int | None:
        """Return 1 if it never falls along a variable, −1 if it never rises, 0 if both, or None."""
        slope = self.slopes[slot]
        found = direction(slope, slope)
        if found is not None or not self.parents:
            return found
        # A ball around [1e-300, 1] has lost its sign, but the chain rule has not.
        trends = set()
        for sign, parent in self.parents:
            inner = parent.trend(slot)
            if inner == 0 or sign == 0:
                continue
            if inner is None or sign is None:
                return None
            trends.add(sign * inner)
        return None if len(trends) > 1 else sum(trends)

    def require_above(self, bound: arb, what: str, closed: bool = False) -> None:
        """Raise unless every value is above the bound, or on it if that is allowed."""
        if not (self.low >= bound if closed else self.low > bound):
            raise Unsure(f"{what} may be outside its domain", self)


ONE = Jet.constant(arb(1))
