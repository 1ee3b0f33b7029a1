"""A claim on one piece of its box, in ball arithmetic."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from flint import arb

from ebmt.certified.jets import Interval, Jet
from ebmt.certified.numbers import Enclosure, logistic
from ebmt.claims.declare import Claim
from ebmt.claims.margins import relative
from ebmt.claims.ranges import Among, Formula, Level, Range, Span, Weight, call, resolve
from ebmt.claims.relations import Eq, Increasing, Le, Tends
from ebmt.fast.wide import Wide

# For each variable, two exact fractions of its range; for listed values, an index twice.
Piece = tuple[Interval, ...]


class Unprovable(ValueError):
    """No halving will settle the claim as it is written."""


def sections(range_: Range) -> list[Interval]:
    """Return the parts of a range with which a proof begins: all of it, or each listed value."""
    if isinstance(range_, Among):
        return [(arb(i), arb(i)) for i in range(len(range_.values))]
    return [(arb(0), arb(1))]


def narrowed(piece: Piece, index: int, low: arb, high: arb) -> Piece:
    return (*piece[:index], (low, high), *piece[index + 1 :])


def halves(piece: Piece, index: int) -> list[Piece]:
    low, high = piece[index]
    half = (low + high) / 2
    return [narrowed(piece, index, low, half), narrowed(piece, index, half, high)]


def _log_odds(t: Enclosure) -> Jet:
    return (t / (1 - t)).log()


def _scale(range_: Range, high: Enclosure) -> tuple[Any, Any]:
    """Return the maps to and from the scale on which a range is halved, the same on every piece."""
    if isinstance(range_, Span):
        return lambda x: x.jet, Enclosure.of
    is_open = isinstance(range_, Weight) and not isinstance(range_.high, Formula)
    if isinstance(range_, Level) or (is_open and (1 - high).sign > 0):
        return _log_odds, logistic
    return Enclosure.log, Enclosure.exp


def _variable(
    range_: Range, fraction: Interval, slot: int, scope: Mapping[str, Any]
) -> tuple[Enclosure, Jet | None]:
    """Return a variable on a piece, and a jet that is at least 0 where its range is not empty."""
    if isinstance(range_, Among):
        return scope["m"].num(range_.values[int(fraction[0].fmpz())]), None
    low, high = (Enclosure.of(resolve(end, scope)) for end in (range_.low, range_.high))
    room, (first, last) = (high - low).rest, fraction
    if first == last and (first == 0 or first == 1):
        return (high if first == 1 else low), room
    forward, back = _scale(range_, high)
    start, stop = forward(low), forward(high)
    position = start + Jet.variable(slot, first, last) * (stop - start)
    if isinstance(range_, Span) and position.range == (0, 0):
        return scope["m"].num(0), room  # sides often meet here
    return back(position.cut(min(start.low, stop.low), max(start.high, stop.high))), room


@dataclass
class Place:
    """The variables on a piece, and the conditions (each "at least 0") that define the domain."""

    scope: dict[str, Any]
    conditions: list[Jet]

    @property
    def inside(self) -> bool:
        return all(condition.low >= 0 for condition in self.conditions)

    @property
    def outside(self) -> bool:
        return any(condition.high < 0 for condition in self.conditions)


def place(claim: Claim, constants: Mapping[str, Any], piece: Piece) -> Place:
    found = Place(dict(constants), [])
    for slot, ((name, range_), fraction) in enumerate(
        zip(claim.variables.items(), piece, strict=True)
    ):
        found.scope[name], room = _variable(range_, fraction, slot + 1, found.scope)
        found.conditions += [room] if room else []
        if found.outside:
            return found
    if claim.given:
        found.conditions.append(Enclosure.of(call(claim.given.function, found.scope)).rest)
    return found


def _wide(value: arb) -> Wide:
    if not value.mid().is_finite():
        return Wide(float(value.mid()))
    mantissa, exponent = map(int, value.mid().man_exp())
    return Wide(mantissa / 2 ** mantissa.bit_length(), float(exponent + mantissa.bit_length()))


@dataclass(frozen=True)
class Sides:
    """The two sides, and a jet that has the sign of right − left at every point."""

    left: Enclosure
    right: Enclosure
    difference: Enclosure

    @property
    def excess(self) -> Jet:
        return self.difference.rest

    @property
    def margin(self) -> float:
        """The relative margin at the centre, for the report alone. NaN if it is known poorly."""
        difference = self.difference.centre.mid()
        if self.difference.centre.is_zero():
            return 0.0
        if not self.difference.centre.rad() * 16 < abs(difference):
            return math.nan
        left, right = (_wide(side.centre) for side in (self.left, self.right))
        return float(relative(_wide(difference), left, right))


def compare(relation: Le | Eq | Tends) -> Sides:
    both = relation.as_inequality() if isinstance(relation, Tends) else relation
    left, right = Enclosure.of(both.left), Enclosure.of(both.right)
    if isinstance(both, Eq):
        return Sides(left, right, -abs(right - left))
    if both.gap is None:
        return Sides(left, right, right - left)
    gap = Enclosure.of(both.gap)
    if not gap.centre.overlaps(right.centre - left.centre):
        raise Unprovable("the gap is not right − left")
    return Sides(left, right, gap)


def rising(claim: Claim, relation: Increasing, where: Place) -> tuple[Jet, int]:
    """Return a jet that rises where the value does, and the slot of its variable."""
    names = list(claim.variables)
    slot = names.index(relation.along) + 1
    # The slope along a fraction is a partial derivative only if nothing else moves with it,
    # and its sign compares two points only if the domain has no hole between them.
    others = [*where.conditions, *(where.scope[name].jet for name in names[slot:])]
    if isinstance(claim.variables[relation.along], Among) or any(
        not jet.slopes[slot].is_zero() for jet in others
    ):
        raise Unprovable(f"{relation.along} must be an interval that the domain does not depend on")
    value = Enclosure.of(relation.value)
    if not value.sign:
        return value.jet, slot
    return (value.log() if value.sign > 0 else -(-value).log()), slot
