"""From a claim to its verdict, on the fast or the reference back end."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from mpmath import mp

from ebmt.claims import exact
from ebmt.claims.cases import judge_cases
from ebmt.claims.declare import Claim, Status
from ebmt.claims.ranges import call, resolve
from ebmt.claims.relations import Eq, Increasing
from ebmt.claims.sampler import NEXT, Point, Sample, sample
from ebmt.claims.verdict import Verdict, storable
from ebmt.fast.model import FastModel
from ebmt.fast.wide import Wide
from ebmt.reference.model import ReferenceModel
from ebmt.slabs import Slab

# How many points go to mpmath.
_CLOSE, _TIED, _REFERENCE = 8, 2, 6


@dataclass(frozen=True)
class Models:
    """The two arithmetics that sample a claim under one slab."""

    fast: Any
    reference: Any


@cache
def models(slab: Slab) -> Models:
    return Models(FastModel(slab), ReferenceModel(slab))


def _spread_out(indices: np.ndarray, count: int) -> list[int]:
    """Return up to `count` of the indices, evenly spread and with the first among them."""
    picks = np.linspace(0, len(indices) - 1, min(count, len(indices))).round().astype(int)
    return indices[picks].tolist()


def _failure(claim: Claim, pair: Models, point: Point, kind: str) -> Verdict:
    """Report a failure only once mpmath has seen it too."""
    outcome = exact.at_point(claim, pair.reference, point)
    status: Status = "fails" if outcome.status == "fails" else "undecided"
    if status == "undecided":
        note = f"mpmath sees no failure here, at {outcome.digits} digits"
    elif math.isnan(outcome.margin):
        note = "a side is undefined here"
    else:
        left, right = mp.nstr(outcome.left, 10), mp.nstr(outcome.right, 10)
        note = f"left {left}, right {right}, worked to {outcome.digits} digits"
    fields = {"kind": kind, "margin": outcome.margin, "worst": storable(point), "points": 1}
    return Verdict.on(claim, pair.fast.slab, status, note=note, **fields)


@np.errstate(all="ignore")
def counter_example(claim: Claim, model: FastModel) -> Point:
    """Return a false claim's stated point, which must lie in its domain."""
    scope, stated = claim.scope(model), claim.counter_example or {}
    for name, range_ in claim.variables.items():
        scope[name] = Wide.of(resolve(stated[name], scope))
        if not range_.contains(scope[name], scope):
            raise ValueError(f"{claim.name}: the counter-example's {name} is outside the domain")
    if claim.given and not call(claim.given.function, scope).mantissa >= 0:
        raise ValueError(f"{claim.name}: the counter-example breaks {claim.given.text}")
    point = {name: scope[name] for name in claim.variables}
    relation = claim.relation(scope)
    if isinstance(relation, Increasing):
        along = relation.along
        point[NEXT] = later = Wide.of(resolve(stated.get(NEXT, stated[along]), scope))
        if not (
            (later - scope[along]).mantissa > 0 and claim.variables[along].contains(later, scope)
        ):
            raise ValueError(f'{claim.name}: the counter-example needs a "{NEXT}" {along} in range')
    return point


def _rejudge(claim: Claim, pair: Models, found: Sample, again: list[int], keep: bool) -> Verdict:
    """Judge the points `again` in mpmath. With `keep`, what floats decided counts as well."""
    slab = pair.fast.slab
    clear = np.flatnonzero(keep & (~found.close | (found.kind == Eq.kind)))
    margins = {int(i): float(found.margin[i]) for i in clear}
    ties = 0
    for index in again:
        outcome = exact.at_point(claim, pair.reference, found.point(index))
        if outcome.status == "fails":
            return _failure(claim, pair, found.point(index), found.kind)
        if outcome.status == "holds":
            margins[index] = outcome.margin
        elif claim.ties:
            ties += 1
        else:
            note = f"the sides agree to {outcome.digits} digits"
            worst = storable(found.point(index))
            return Verdict.on(claim, slab, "undecided", kind=found.kind, worst=worst, note=note)
    if not margins:
        return Verdict.on(claim, slab, "fails", kind=found.kind, note="no point was judged")
    notes = [f"{ties} tie there: {claim.ties}"] if ties else []
    if keep and again:
        notes.insert(0, f"{found.close.sum()} too close for floats, {len(again)} redone in mpmath")
    least = min(margins, key=margins.__getitem__)
    return Verdict.on(
        claim,
        slab,
        "holds",
        kind=found.kind,
        margin=margins[least],
        worst=storable(found.point(least)),
        points=len(margins),
        note="; ".join(notes),
    )


def judge(claim: Claim, pair: Models, backend: str = "fast") -> Verdict:
    """Judge a claim under the slab of `pair`.

    The reference back end judges a few of the sampler's points: the worst, the two extreme
    corners and some between. A listed case is the same on every back end.
    """
    if claim.settings:
        return judge_cases(claim, pair.fast.slab)
    if claim.counter_example is not None:
        return _failure(claim, pair, counter_example(claim, pair.fast), "counter-example")
    found = sample(claim, pair.fast)
    if not len(found.margin):
        return Verdict.on(claim, pair.fast.slab, "fails", note="no point was judged")
    worst = int(found.ranked()[0])
    if found.refuted:
        return _failure(claim, pair, found.point(worst), found.kind)
    if backend == "reference":
        again = _spread_out(np.argsort(found.shares.sum(axis=1)), _REFERENCE)
        return _rejudge(claim, pair, found, list(dict.fromkeys([worst, *again])), keep=False)
    close = np.flatnonzero(found.close & (found.kind != Eq.kind))
    close = close[np.argsort(found.margin[close], kind="stable")]
    again = _spread_out(close, _TIED if claim.ties else _CLOSE)
    return _rejudge(claim, pair, found, again, keep=True)
