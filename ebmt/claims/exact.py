"""A claim at one point, in mpmath."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from mpmath import mp

from ebmt.claims.declare import Claim
from ebmt.claims.relations import Eq
from ebmt.claims.sampler import Point, sides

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


def _once(claim: Claim, model: Any, point: Point, digits: int) -> Outcome:
    scope = claim.scope(model)
    for name, value in point.items():
        scope[name] = mp.ldexp(float(value.mantissa), int(value.exponent) if value.mantissa else 0)
    try:
        relation = sides(claim, scope)
    except (ValueError, ZeroDivisionError):
        return Outcome("fails", math.nan, digits)
    left, right = mp.mpf(relation.left), mp.mpf(relation.right)
    scale, noise = max(abs(left), abs(right)) or 1, mp.mpf(10) ** (_GUARD - digits)
    margin = mp.sign(right - left) if mp.isinf(right - left) else (right - left) / scale
    close = abs(margin) <= noise
    if isinstance(relation, Eq):
        return Outcome("holds" if close else "fails", -float(abs(margin)), digits, left, right)
    if relation.gap is not None:
        mismatch = abs(relation.gap / scale - margin)
        margin = relation.gap / scale if mismatch <= noise else -mismatch
        close = margin == 0
    if close:
        return Outcome("tie", 0.0, digits, left, right)
    if margin > 0:
        return Outcome("holds", max(float(margin), 5e-324), digits, left, right)
    return Outcome("fails", float(margin), digits, left, right)


def at_point(claim: Claim, model: Any, point: Point) -> Outcome:
    """Judge a point. A tie raises the precision, unless the claim says why it expects ties."""
    for digits in DIGITS:
        with mp.workdps(digits):
            outcome = _once(claim, model, point, digits)
        if outcome.status != "tie" or claim.ties:
            break
    return outcome
