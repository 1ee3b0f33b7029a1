"""From a claim to its verdict on the certified back end."""

import math
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from flint import arb, ctx

from ebmt.certified.jets import Unsure
from ebmt.certified.model import CertifiedModel
from ebmt.certified.numbers import Enclosure, Inexact
from ebmt.claims import boxes, counter_examples, gaps
from ebmt.claims.bisection import Bisection, Finding
from ebmt.claims.declare import Claim, symbol
from ebmt.claims.pieces import Place, Sides, Unprovable, compare
from ebmt.claims.ranges import spell
from ebmt.claims.sampler import sides
from ebmt.claims.verdict import Verdict
from ebmt.slabs import Laplace, Slab

BUDGET = 50_000  # how many pieces may be examined
BITS = (128, 512)  # the second is for a counter-example that the first leaves open


def _decimal(value: arb, digits: int) -> str:
    return f"{Decimal(value.mid().str(digits, radius=False)):.{digits}g}"


def _point(claim: Claim, where: Place | None) -> dict[str, float | str]:
    """Return the centre of a piece, with strings where a float cannot hold the value."""
    centres = {name: where.scope[name].centre.mid() for name in claim.variables} if where else {}
    fits = {name: x.is_zero() or 1e-307 < abs(x) < 1e307 for name, x in centres.items()}
    return {name: float(x) if fits[name] else _decimal(x, 6) for name, x in centres.items()}


def _both(found: Sides) -> str:
    left, right = (side.centre.str(10).strip("[]") for side in (found.left, found.right))
    return f"left {left}, right {right}".replace("+/-", "±")


def _between(low: arb, high: arb) -> str:
    """Show an interval with digits enough to tell its ends apart."""
    for digits in range(4, 13):
        if _decimal(low, digits - 2) != _decimal(high, digits - 2):
            return f"in [{_decimal(low, digits)}, {_decimal(high, digits)}]"
    near = _decimal(low, 10)
    return (
        f"in an interval of width {_decimal(high - low, 2)} at {near}"
        if high > low
        else f"= {near}"
    )


def _piece(claim: Claim, finding: Finding) -> str:
    """Name a piece by its values, or by its shares of each range if it has none."""
    if finding.where:
        ranges = {name: finding.where.scope[name].jet.range for name in claim.variables}
    else:
        ranges = dict(zip(claim.variables, finding.piece, strict=True))
    parts = ", ".join(f"{symbol(name)} {_between(*ends)}" for name, ends in ranges.items())
    return (parts or "the claim") + ("" if finding.where else ", as shares of each range")


def _on_box(claim: Claim, boxed: Claim, slab: Slab, budget: int) -> Verdict:
    model = CertifiedModel(slab, len(claim.variables))
    attempt = Bisection(boxed, claim.scope(model), budget)
    stop = attempt.run()
    verdict = partial(Verdict.on, claim, slab, kind=attempt.kind, points=attempt.proved)
    if stop is None and not attempt.proved:
        return verdict("undecided", note="the box is empty")
    if stop is None:
        return verdict("holds", margin=attempt.margin, worst=_point(boxed, attempt.tightest))
    worst, margin = _point(boxed, stop.where), stop.sides.margin if stop.sides else math.nan
    if stop.status == "fails":
        note = _both(stop.sides) if stop.sides else stop.note
        return verdict("fails", margin=margin, worst=worst, note=note)
    spent = f"the budget of {budget:,} pieces is spent" if attempt.tried >= budget else ""
    why = spent or stop.note or "the enclosures overlap"
    return verdict("undecided", worst=worst, note=f"not settled on {_piece(boxed, stop)}: {why}")


def _not_negative(value: Any) -> bool:
    return bool(Enclosure.of(value).rest.low >= 0)


def _at_counter_example(claim: Claim, slab: Slab) -> Verdict:
    scope = counter_examples.locate(claim, CertifiedModel(slab), _not_negative)
    verdict = partial(Verdict.on, claim, slab, kind=counter_examples.KIND, points=1)
    found, worst = compare(sides(claim, scope)), _point(claim, Place(scope, []))
    if found.excess.high < 0:
        return verdict("fails", margin=found.margin, worst=worst, note=_both(found))
    return verdict("undecided", worst=worst, note=f"no failure is proved here: {_both(found)}")


def _exact_slab(slab: Slab) -> str:
    """Give the slab's parameter in full, if its name shows a rounded one."""
    if isinstance(slab, Laplace) and Decimal(slab.a) != Decimal(f"{slab.a:g}"):
        return f"a is the float {Decimal(slab.a)}"
    return ""


def prove(claim: Claim, slab: Slab, budget: int = BUDGET) -> Verdict:
    """Prove a claim on its box, or refute it, or name a piece that stays open.

    A claim with a stated counter-example is examined at that point alone. Either way the verdict's
    `domain` is exactly what was examined.
    """
    claim, values = gaps.vetted(claim, slab), claim.witness_values(slab)
    boxed = replace(claim, variables=boxes.ranges(claim.variables, claim.certify or {}, values))
    if claim.counter_example is None:
        domain, attempts = (
            boxed.domain(slab),
            {BITS[0]: partial(_on_box, claim, boxed, slab, budget)},
        )
    else:
        stated = {n: boxes.as_written(end, values) for n, end in claim.counter_example.items()}
        domain = ", ".join(f"{symbol(n)} = {spell(end, values)}" for n, end in stated.items())
        attempts = dict.fromkeys(BITS, partial(_at_counter_example, claim, slab))
    for bits, attempt in attempts.items():
        with ctx.workprec(bits):
            try:
                verdict = attempt()
            except (Unsure, Unprovable, Inexact, counter_examples.Outside) as error:
                verdict = Verdict.on(claim, slab, "undecided", note=str(error))
        if verdict.status != "undecided":
            break
    note = "; ".join(filter(None, [verdict.note, _exact_slab(slab)]))
    return replace(verdict, evidence="certified", domain=domain, note=note)
