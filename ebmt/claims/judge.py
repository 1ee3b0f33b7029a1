"""From a claim to its verdict, on the fast or the reference back end."""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from mpmath import mp

from ebmt.claims import counter_examples, exact, gaps, progress
from ebmt.claims.cases import judge_cases
from ebmt.claims.declare import AnyClaim, CaseClaim, Claim, Status
from ebmt.claims.rehearsal import reads
from ebmt.claims.relations import Eq
from ebmt.claims.sampler import NEXT, Point, Sample, evaluate, first_grid_text, inwards, sample
from ebmt.claims.verdict import Verdict, storable
from ebmt.fast.model import FastModel
from ebmt.fast.wide import Wide
from ebmt.reference.model import ReferenceModel
from ebmt.slabs import Slab

# mpmath takes up to seconds for a point, so it gets this many:
_CLOSE = 8  # of those too close for floats
_TIED = 2  # of those where the claim expects a tie
_REFERENCE = 6  # on the reference back end
_SLAB_FREE = {"pi", "Lambda", "num", "exp", "expm1", "log", "log1p", "sqrt", "minimum", "maximum"}
_SLAB_FREE |= {"integral", "phi", "Phi_bar", "Phi_bar_inv", "r"}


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
    persist = not _is_too_slow_in_mpmath(claim, pair.fast.slab)
    outcome = exact.at_point(claim, pair.reference, point, persist)
    status: Status = "fails" if outcome.status == "fails" else "undecided"
    if status == "undecided":
        note = f"mpmath sees no failure here, at {outcome.digits} digits"
    elif math.isnan(outcome.margin):
        note = "a side is undefined here"
    else:
        left, right = claim.as_written(mp.nstr(outcome.left, 10), mp.nstr(outcome.right, 10))
        note = f"left {left}, right {right}, worked to {outcome.digits} digits"
    fields = {"kind": kind, "margin": outcome.margin, "worst": storable(point), "points": 1}
    return Verdict.on(claim, pair.fast.slab, status, note=note, **fields)


@np.errstate(all="ignore")
def _stated_point(claim: Claim, model: FastModel) -> Point:
    scope = counter_examples.locate(claim, model, lambda x: bool(Wide.of(x).mantissa >= 0))
    return {name: scope[name] for name in (*claim.variables, NEXT) if name in scope}


def _with_neighbours(claim: Claim, model: Any, found: Sample) -> tuple[Sample, np.ndarray]:
    """Add a point beside each close one if the claim gives a reason for ties. Say which may tie.

    A reason excuses sides that meet, and not sides that stay together: those could be in either
    order. So the points beside a tie have to be decided.
    """
    if not (claim.ties and isinstance(claim.ties, str) and found.close.any()):
        return found, found.excepted
    beside = evaluate(claim, model, inwards(found.fractions[found.close]))
    return found + beside, np.concatenate([found.close, np.zeros_like(beside.close)])


def _for_mpmath(found: Sample, may_tie: np.ndarray) -> list[int]:
    """Choose among the close points, with the worst of each sort."""
    close = np.flatnonzero(found.close & (found.kind != Eq.kind))
    close = close[np.argsort(found.margin[close], kind="stable")]
    return _spread_out(close[~may_tie[close]], _CLOSE) + _spread_out(close[may_tie[close]], _TIED)


def _conclude(
    claim: Claim, pair: Models, found: Sample, may_tie: np.ndarray, fast: bool
) -> Verdict:
    """Finish in mpmath a sample in which floats saw no failure. With `fast`, theirs count too."""
    slab = pair.fast.slab
    if fast:
        again = _for_mpmath(found, may_tie)
    else:
        spread = _spread_out(np.argsort(found.fractions.sum(axis=1)), _REFERENCE)
        open_ = _for_mpmath(found, may_tie)[:_TIED] if claim.ties else []
        again = list(dict.fromkeys([int(found.ranked()[0]), *spread, *open_]))
    clear = np.flatnonzero(fast & (~found.close | (found.kind == Eq.kind)))
    margins = {int(i): float(found.margin[i]) for i in clear}
    ties, persist = 0, not _is_too_slow_in_mpmath(claim, slab)
    for index in again:
        progress.tell(f"point {again.index(index) + 1} of {len(again)} in mpmath")
        point = found.point(index)
        outcome = exact.at_point(
            claim, pair.reference, point, persist and not found.excepted[index]
        )
        if outcome.status == "fails":
            return _failure(claim, pair, point, found.kind)
        if outcome.status == "holds":
            margins[index] = outcome.margin
        elif may_tie[index]:
            ties += 1
        else:
            note = f"the sides agree to {outcome.digits} digits"
            note += ", and not only where they meet" if claim.ties else ""
            worst = storable(point)
            return Verdict.on(claim, slab, "undecided", kind=found.kind, worst=worst, note=note)
    if not margins:
        return Verdict.on(claim, slab, "fails", kind=found.kind, note="no point was judged")
    notes = [f"first grid {first_grid_text(claim)}"] if fast and len(claim.variables) > 1 else []
    if fast and again:
        notes.append(f"{found.close.sum()} too close for floats, {len(again)} redone in mpmath")
    if ties:
        notes.append(
            f"{ties} tie there" + (f": {claim.ties}" if isinstance(claim.ties, str) else "")
        )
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


def _is_too_slow_in_mpmath(claim: Claim, slab: Slab) -> bool:
    """Without closed forms each value is a quadrature, so one point can take minutes."""
    return not slab.has_formulas("certified") and not reads(claim, slab) <= _SLAB_FREE


def _in_floats(claim: Claim, slab: Slab, found: Sample) -> Verdict:
    """Conclude with no second opinion, and except the points that floats cannot decide."""
    worst = int(found.ranked()[0])
    close = int((found.close & (found.kind != Eq.kind)).sum())
    decided = len(found.margin) - close
    verdict = Verdict.on(
        claim,
        slab,
        "fails" if found.refuted else "holds" if decided else "undecided",
        kind=found.kind,
        margin=float(found.margin[worst]),
        worst=storable(found.point(worst)),
        points=1 if found.refuted else decided,
    )
    if found.refuted and found.kind == Eq.kind and "integral" in reads(claim, slab):
        note = "the sides differ in floats, where a fixed rule can miss an integrand's peak"
        return replace(verdict, status="undecided", note=note)
    if found.refuted:
        undefined = "a side is undefined here" if math.isnan(verdict.margin) else ""
        return verdict.noting(undefined).noting("in floats alone")
    if close:
        return replace(
            verdict, domain=f"{verdict.domain}, but for {close} points too close to call"
        )
    return verdict


def _on_domain(claim: Claim, pair: Models, backend: str) -> Verdict:
    floats_only = backend != "reference" and _is_too_slow_in_mpmath(claim, pair.fast.slab)
    if claim.counter_example is not None and not floats_only:
        return _failure(claim, pair, _stated_point(claim, pair.fast), counter_examples.KIND)
    found, may_tie = _with_neighbours(claim, pair.fast, sample(claim, pair.fast, claim.seed))
    if not len(found.margin):
        return Verdict.on(claim, pair.fast.slab, "fails", note="no point was judged")
    if floats_only:
        return _in_floats(claim, pair.fast.slab, found)
    if found.refuted:
        return _failure(claim, pair, found.point(int(found.ranked()[0])), found.kind)
    return _conclude(claim, pair, found, may_tie, fast=backend != "reference")


def judge(claim: AnyClaim, pair: Models, backend: str = "fast") -> Verdict:
    """Judge a claim under the slab of `pair`.

    The reference back end judges a few of the sampler's points: the worst, the two extreme
    corners and some between. A listed case is the same on every back end.
    """
    if isinstance(claim, CaseClaim):
        return judge_cases(claim, pair.fast.slab, claim.seed)
    claim = gaps.vetted(claim, pair.fast.slab)
    return _on_domain(claim, pair, backend).noting(gaps.IGNORED if claim.drops_gap else "")
