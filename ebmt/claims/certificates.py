"""The verdict of ball arithmetic on one box, or at one counter-example."""

import math
from collections.abc import Callable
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
from ebmt.claims.ranges import scope_key, spell
from ebmt.claims.sampler import sides
from ebmt.claims.verdict import Verdict
from ebmt.slabs import Slab

BITS = 128
MORE_BITS = 512  # for a counter-example that BITS leaves open, or a box that reaches very far
EMPTY = "the box is empty"


def decimal(value: arb, digits: int) -> str:
    return f"{Decimal(value.mid().str(digits, radius=False)):.{digits}g}"


def storable(x: arb) -> float | str:
    """Return a float, or a string where a float cannot hold the value."""
    return float(x) if x.is_zero() or 1e-307 < abs(x) < 1e307 else decimal(x, 6)


def _point(claim: Claim, where: Place | None) -> dict[str, float | str]:
    """Return the centre of a piece."""
    return {n: storable(where.scope[n].centre.mid()) for n in claim.variables} if where else {}


def _both(claim: Claim, found: Sides) -> str:
    shown = claim.as_written(found.left, found.right)
    left, right = (side.centre.str(10).strip("[]") for side in shown)
    return f"left {left}, right {right}".replace("+/-", "±")


def between(low: arb, high: arb) -> str:
    """Show an interval with digits enough to tell its ends apart."""
    for digits in range(4, 13):
        if decimal(low, digits - 2) != decimal(high, digits - 2):
            return f"in [{decimal(low, digits)}, {decimal(high, digits)}]"
    near = decimal(low, 10)
    return (
        f"in an interval of width {decimal(high - low, 2)} at {near}" if high > low else f"= {near}"
    )


def _piece(claim: Claim, finding: Finding) -> str:
    """Name a piece by its values, or by its fractions of each range if it has none."""
    if finding.where:
        ranges = {name: finding.where.scope[name].jet.range for name in claim.variables}
    else:
        ranges = dict(zip(claim.variables, finding.piece, strict=True))
    parts = ", ".join(f"{symbol(name)} {between(*ends)}" for name, ends in ranges.items())
    return (parts or "the claim") + ("" if finding.where else ", as fractions of each range")


def _on_box(claim: Claim, boxed: Claim, slab: Slab, budget: int) -> Verdict:
    model = CertifiedModel(slab, len(claim.variables))
    attempt = Bisection(boxed, claim.scope(model), budget)
    stop = attempt.run()
    verdict = partial(Verdict.on, claim, slab, kind=attempt.kind, points=attempt.proved)
    if stop is None and not attempt.proved:
        return verdict("undecided", note=EMPTY)
    if stop is None:
        return verdict("holds", margin=attempt.margin, worst=_point(boxed, attempt.tightest))
    worst, margin = _point(boxed, stop.where), stop.sides.margin if stop.sides else math.nan
    if stop.status == "fails":
        note = _both(claim, stop.sides) if stop.sides else stop.note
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
        return verdict("fails", margin=found.margin, worst=worst, note=_both(claim, found))
    return verdict(
        "undecided", worst=worst, note=f"no failure is proved here: {_both(claim, found)}"
    )


def _attempt(claim: Claim, slab: Slab, bits: int, run: Callable[[], Verdict]) -> Verdict:
    with ctx.workprec(bits):
        try:
            return run()
        except (Unsure, Unprovable, Inexact, counter_examples.Outside) as error:
            return Verdict.on(claim, slab, "undecided", note=str(error))


def on_box(claim: Claim, box: boxes.Box, slab: Slab, budget: int, bits: int = BITS) -> Verdict:
    """Prove a claim on a box, or refute it, or name a piece that stays open."""
    variables = boxes.ranges(claim.variables, box, claim.witness_values(slab))
    # A witness that was an end of a range stays in the scope, for the formulas that name it.
    constants = {scope_key(w): w for w in claim.witnesses} | dict(claim.constants)
    boxed = replace(claim, variables=variables, constants=constants)
    if box and box is claim.certify:
        boxed = gaps.vetted(
            boxed, slab
        )  # it may reach outside the domain, where the gap was proved
    found = _attempt(claim, slab, bits, partial(_on_box, claim, boxed, slab, budget))
    return replace(found, evidence="certified", domain=boxed.domain(slab))


def at_counter_example(claim: Claim, slab: Slab) -> Verdict:
    """Examine a false claim at its stated point alone. A failure there involves no cut."""
    values = claim.witness_values(slab)
    stated = {n: boxes.as_written(end, values) for n, end in (claim.counter_example or {}).items()}
    domain = ", ".join(f"{symbol(n)} = {spell(end, values)}" for n, end in stated.items())
    for bits in (BITS, MORE_BITS):
        found = _attempt(claim, slab, bits, partial(_at_counter_example, claim, slab))
        if found.status == "fails":
            return replace(found, evidence="proved", domain=domain)
    return replace(found, evidence="certified", domain=domain)
