"""From a claim to its verdict on the certified back end: tails, and a box that meets them."""

from dataclasses import replace
from decimal import Decimal

from flint import arb, ctx

from ebmt.asymptotic.formulas import NoExpansion
from ebmt.certified.numbers import Inexact
from ebmt.claims import certificates, gaps
from ebmt.claims.certificates import BITS, EMPTY, MORE_BITS, between, decimal, on_box, storable
from ebmt.claims.charts import Chart, charts
from ebmt.claims.declare import Claim, symbol
from ebmt.claims.ranges import Among, Level
from ebmt.claims.tails import JOINABLE, Finding, Step, TailProof
from ebmt.claims.verdict import Verdict
from ebmt.slabs import Laplace, Slab

BUDGET = 50_000  # how many pieces of a box may be examined
_TAIL_BUDGET = 400  # and of a tail, where each costs some fifty times as much
_FAR_START = 2**18  # a box that reaches further loses too many of its bits to y²


def _asks_for_less(claim: Claim) -> bool:
    """Whether `certify` moves a closed end, which says that the whole domain is out of reach."""
    for name, change in (claim.certify or {}).items():
        declared = claim.variables[name]
        if not isinstance(change, tuple):
            return True
        ends = zip(change, (declared.open_low, declared.open_high), strict=True)
        if any(end is not None and not is_open for end, is_open in ends):
            return True
    return False


def _tail(
    claim: Claim, slab: Slab, name: str, options: tuple[Chart, ...], budget: int
) -> TailProof:
    """Return the first attempt at an open end that settles it, or else the first of all."""
    attempts = []
    for chart in options:
        attempts.append(attempt := TailProof(claim, slab, name, chart, budget))
        attempt.run()
        if attempt.is_joinable or attempt.fails:
            return attempt
    return attempts[0]


def _beyond(proof: TailProof, start: int | arb) -> str:
    """Describe a part of the range that lies wholly past this start."""
    name, chart = symbol(proof.name), proof.chart
    if start > JOINABLE:
        return f"{chart.y.format(name)} ≥ 1e{(arb(start).log_base(10).upper().ceil()).fmpz()}"
    cut = chart.cut(proof.slab, int(arb(start).ceil().fmpz()))
    return f"{name} {'≤' if chart.is_low else '≥'} {cut}"


def _false_tail(claim: Claim, slab: Slab, proof: TailProof, stop: Finding) -> Verdict:
    y, scope = stop.signs.fails_at, stop.scope
    assert y is not None
    assert scope is not None
    values = {name: scope[name].at(y) for name in claim.variables} if y <= JOINABLE else {}
    if stop.signs.for_good:
        note = f"it fails wherever {_beyond(proof, y)}"
    else:
        size = decimal(y, 6) if y <= JOINABLE else f"10^{decimal(y.log_base(10), 6)}"
        note = f"it fails where {proof.chart.y.format(symbol(proof.name))} = {size}"
    for name in claim.variables:
        if name != proof.name and (x := scope[name]).constant is not None:
            note += f", with {symbol(name)} {between(x.range.low, x.range.high)}"
    worst = {name: storable(value.middle) for name, value in values.items()}
    fields = {"kind": proof.kind, "points": 1, "worst": worst, "note": note}
    return Verdict.on(
        claim, slab, "fails", evidence="proved", domain=claim.whole_domain(slab), **fields
    )


def _joined(claim: Claim, slab: Slab, proofs: list[TailProof], budget: int) -> Verdict:
    """Prove the box between the tails. By fact 25 its ends lie in them, so there is no hole."""
    cuts = {proof.chart.is_low: proof.chart.cut(slab, proof.start) for proof in proofs}
    bits = MORE_BITS if any(proof.start > _FAR_START for proof in proofs) else BITS
    found = on_box(claim, {proofs[0].name: (cuts.get(True), cuts.get(False))}, slab, budget, bits)
    points = found.points + sum(proof.proved for proof in proofs)
    if not (found.status == "holds" or (found.note == EMPTY and points)):
        return found
    tails = " and ".join(_beyond(proof, proof.start) for proof in proofs)
    note = f"by expansions for {tails}" + (", and by boxes up to there" if found.points else "")
    found = replace(found, kind=proofs[0].kind)
    domain = claim.whole_domain(slab)
    return replace(
        found, status="holds", evidence="proved", domain=domain, points=points, note=note
    )


def _short_of_the_limit(claim: Claim, slab: Slab, budget: int, why: str, suspect: bool) -> Verdict:
    """Fall back on a box. It counts only if `certify` names it, and nothing hints at a failure."""
    found = on_box(claim, claim.certify or {}, slab, budget)
    if found.status != "holds":
        return found
    if claim.certify and not suspect:
        return found.noting(f"not proved beyond: {why}")
    note = f"it holds on {found.domain}, but is not settled beyond: {why}"
    return replace(found, status="undecided", domain=claim.whole_domain(slab), note=note)


def _on_domain(claim: Claim, slab: Slab, budget: int) -> Verdict:
    unbounded = [name for name, r in claim.variables.items() if r.open_low or r.open_high]
    if not unbounded or _asks_for_less(claim):
        found = on_box(claim, claim.certify or {}, slab, budget)
        # Only parameters may stay in stated ranges.
        is_whole = all(isinstance(r, Among | Level) for r in claim.variables.values())
        is_proved = is_whole and not claim.certify and found.status == "holds"
        return replace(found, evidence="proved") if is_proved else found
    if len(unbounded) > 1:
        why = f"{' and '.join(map(symbol, unbounded))} have open ends, and a tail takes only one"
        return _short_of_the_limit(claim, slab, budget, why, suspect=False)
    name, most = unbounded[0], min(budget, _TAIL_BUDGET)
    try:
        proofs = [_tail(claim, slab, name, end, most) for end in charts(claim.variables[name])]
    except (NoExpansion, Inexact) as error:
        return _short_of_the_limit(claim, slab, budget, str(error), suspect=False)
    for proof in proofs:
        if proof.stop and proof.fails:
            return _false_tail(claim, slab, proof, proof.stop)
    if (stuck := next((proof for proof in proofs if not proof.is_joinable), None)) is None:
        return _joined(claim, slab, proofs, budget)
    why = (
        stuck.stop.note
        if stuck.stop
        else f"it holds for {_beyond(stuck, stuck.start)}, too far for a box"
    )
    suspect = not stuck.stop or stuck.stop.step is Step.LATER
    return _short_of_the_limit(claim, slab, budget, why, suspect)


def _exact_slab(slab: Slab) -> str:
    """Give the slab's parameter in full, if its name shows a rounded one."""
    if isinstance(slab, Laplace) and Decimal(slab.a) != Decimal(f"{slab.a:g}"):
        return f"a is the float {Decimal(slab.a)}"
    return ""


def prove(claim: Claim, slab: Slab, budget: int = BUDGET) -> Verdict:
    """Prove a claim on its domain, or refute it, or say what stays open.

    A claim with a stated counter-example is examined at that point alone. Where the status is
    "holds", the verdict's `domain` is exactly what was proved.
    """
    claim = gaps.vetted(claim, slab)
    if claim.counter_example is None:
        with ctx.workprec(BITS):
            return _on_domain(claim, slab, budget).noting(_exact_slab(slab))
    return certificates.at_counter_example(claim, slab).noting(_exact_slab(slab))
