"""A claim at one point, in mpmath."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

from mpmath import mp

from ebmt.claims.declare import Claim
from ebmt.claims.margins import measure
from ebmt.claims.relations import Eq
from ebmt.claims.sampler import Point, sides
from ebmt.fast.wide import Wide
from ebmt.reference.numerics import exclusive

DIGITS = (30, 100, 400)
_GUARD = 10  # digits that the back end does not vouch for


@dataclass(frozen=True)
class Outcome:
    """How a claim fares at a point, and the precision that showed it."""

    status: Literal["holds", "fails", "tie"]
    margin: float
    digits: int
    left: Any = math.nan
    right: Any = math.nan


def _wide(value: Any) -> Wide:
    if not mp.isfinite(value):
        return Wide(float(value))
    mantissa, exponent = mp.frexp(value)
    return Wide(float(mantissa), float(exponent))


def _once(claim: Claim, model: Any, point: Point, digits: int) -> Outcome:
    scope = claim.scope(model)
    for name, value in point.items():
        scope[name] = mp.ldexp(float(value.mantissa), int(value.exponent) if value.mantissa else 0)
    try:
        relation = sides(claim, scope)
    except (ValueError, ZeroDivisionError):
        return Outcome("fails", math.nan, digits)
    left, right = mp.mpf(relation.left), mp.mpf(relation.right)
    noise = Wide.of(f"1e{_GUARD - digits}")
    found = measure(replace(relation, left=left, right=right), _wide, noise)
    margin = float(found.margin)
    if isinstance(relation, Eq):
        return Outcome("holds" if found.close else "fails", margin, digits, left, right)
    if found.close:
        return Outcome("tie", 0.0, digits, left, right)
    return Outcome("holds" if margin > 0 else "fails", margin, digits, left, right)


@exclusive
def at_point(claim: Claim, model: Any, point: Point, persist: bool = True) -> Outcome:
    """Judge a point. With `persist`, a tie raises the precision."""
    for digits in DIGITS:
        with mp.workdps(digits):
            outcome = _once(claim, model, point, digits)
        if outcome.status != "tie" or not persist:
            break
    return outcome
