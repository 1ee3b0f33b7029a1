"""Smooth functions of one variable, and their inverses, applied to jets."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Any, TypeVar

from flint import arb, ctx

from ebmt.certified.jets import ZERO, Interval, Jet, Power, Unsure, ball, direction, hull

T = TypeVar("T")
Tangent = tuple[arb, arb]  # a value and a derivative


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Cache a function of exact numbers, apart for each precision. Neighbours share their ends."""

    @lru_cache(maxsize=2**14)
    def at_precision(_: int, *arguments: Any) -> T:
        return function(*arguments)

    @wraps(function)
    def cached(*arguments: Any) -> T:
        return at_precision(ctx.prec, *arguments)

    return cached


def middle(x: Jet) -> arb:
    """Return an exact number of the range, next to the central value."""
    guess = x.centre.mid() if x.centre.is_finite() else x.low
    return min(max(guess, x.low), x.high)


def monotone_slopes(tangent: Callable[[arb], Tangent], low: arb, high: arb) -> Interval:
    """Return the slopes over an interval of a function that is proved convex, or concave."""
    return hull(tangent(low)[1], tangent(high)[1])


class Curve:
    """A function given by its `tangent` at exact points.

    `slopes(low, high)` must hold its derivative over an interval.
    """

    def __init__(
        self, tangent: Callable[[arb], Tangent], slopes: Callable[[arb, arb], Interval]
    ) -> None:
        self.tangent, self.slopes = tangent, slopes

    def _ends(self, low: arb, high: arb) -> tuple[arb, arb, Interval]:
        return self.tangent(low)[0], self.tangent(high)[0], self.slopes(low, high)

    def __call__(self, x: Jet) -> Jet:
        first, last, slopes = self._ends(x.low, x.high)
        slope, sign, anchor = ball(slopes), direction(*slopes), middle(x)
        value = self.tangent(anchor)[0]
        if sign is None:
            first = last = value + slope * (ball(x.range) - anchor)
        elif sign < 0:
            first, last = last, first
        centre = value + slope * (x.centre - anchor)
        return Jet(centre, first, last, x.slopes * slope, ((sign, x),))


class Convex(Curve):
    """A curve that is proved convex. Its slope is monotone, so two ends bound it."""

    def __init__(self, tangent: Callable[[arb], Tangent]) -> None:
        super().__init__(tangent, partial(monotone_slopes, tangent))

    def _ends(self, low: arb, high: arb) -> tuple[arb, arb, Interval]:
        (first, at_low), (last, at_high) = self.tangent(low), self.tangent(high)
        return first, last, hull(at_low, at_high)


Concave = Convex  # the same two ends bound its slope


def _softplus(z: arb) -> Tangent:
    odds = z.exp()
    return odds.log1p(), odds / (1 + odds)


exp = Convex(lambda x: (x.exp(),) * 2)
expm1 = Convex(lambda x: (x.expm1(), x.exp()))
softplus = Convex(_softplus)  # log(1 + eᶻ)
_log = Concave(lambda x: (x.log(), 1 / x))
_log1p = Concave(lambda x: (x.log1p(), 1 / (1 + x)))
_square = Convex(lambda x: (x * x, 2 * x))


def log(x: Jet) -> Jet:
    if x.logarithm is None:
        x.require_above(ZERO, "the argument of log")
        x.logarithm = _log(x)
    return x.logarithm


def log1p(x: Jet) -> Jet:
    x.require_above(arb(-1), "the argument of log1p")
    return _log1p(x)


def square(x: Jet) -> Jet:
    return _square(abs(x))


def power(x: Jet, p: Power) -> Jet:
    """Return xᵖ. Only a positive p allows x to reach 0."""
    if p == 1:
        return x
    x.require_above(ZERO, "the base of a power", closed=p > 0)

    def tangent(at: arb) -> Tangent:
        value = at**p
        return value, value * p / at

    if x.low > 0:
        return (Concave if 0 < p < 1 else Convex)(tangent)(x)
    return Jet.within((ZERO, (x.high**p).upper() if x.high > 0 else ZERO), x)


class Inverse:
    """The inverse of a curve that increases on x ≥ 0, and grows about as x²/2 does.

    Newton's method proposes a point on each side. By facts 4 and 5 the curve rises, so its proved
    values there show that the root is between them.
    """

    def __init__(self, curve: Curve, name: str) -> None:
        self.curve, self.name = curve, name
        self._near = remembered(self._search)

    def _search(self, y: arb, slack: arb) -> arb:
        """Return a point at which the curve is within `slack` of y."""
        whole, bottom = y.floor(), self.curve.tangent(ZERO)[0]
        if bottom + 1 < whole < y:
            x = self._near(whole, arb(1) / 1024)
        else:
            x = (2 * abs(y - bottom).upper()).sqrt().mid() + 1
        for _ in range(4 * ctx.prec):
            value, slope = self.curve.tangent(x := x.mid())
            if abs(value - y) < slack:
                return x
            if not slope > 0:
                break
            x = max((x - (value - y) / slope).mid(), x / 4)
        raise Unsure(f"{self.name} was not bracketed")

    def __call__(self, y: Jet) -> Jet:
        tangent, bottom = self.curve.tangent, self.curve.tangent(ZERO)[0]
        y.require_above(bottom, f"the argument of {self.name}", closed=True)
        slack = ((y.high - y.low) / 64 + (1 + abs(y.high)) / 2 ** (ctx.prec // 2)).mid()
        room = ((y.low - bottom) / 4).mid()
        below = min(slack, room)
        left = self._near((y.low - below).mid(), below / 2) if room * 2**60 > 1 else ZERO
        right = self._near((y.high + slack).mid(), slack / 2)
        anchor = min(max(self._near(middle(y), slack), left), right)
        short, over = y.low - tangent(left)[0], tangent(right)[0] - y.high
        least, most = self.curve.slopes(left, right)
        if not (short >= 0 and over >= 0 and least > 0):
            raise Unsure(f"{self.name} was not bracketed", y)
        slope = (1 / most).union(1 / least)
        centre = anchor + slope * (y.centre - tangent(anchor)[0])
        return Jet(centre, left + short / most, right - over / most, y.slopes * slope, ((1, y),))
