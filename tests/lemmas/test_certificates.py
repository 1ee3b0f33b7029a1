"""Every proof, as `ebmt check --backend certified` runs it, and how far they reach."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from flint import arb, ctx

from ebmt import lemmas
from ebmt.asymptotic.formulas import NoExpansion
from ebmt.asymptotic.signs import signs
from ebmt.certified.model import CertifiedModel
from ebmt.certified.numbers import Enclosure
from ebmt.claims import Claim, Increasing, gaps
from ebmt.claims.bisection import Bisection
from ebmt.claims.charts import charts
from ebmt.claims.engine import PROOFS, has_certificate, verdict
from ebmt.claims.pieces import compare
from ebmt.claims.prover import prove
from ebmt.claims.rehearsal import rehearse
from ebmt.claims.tails import TailProof
from tests.lemmas.test_nearby_false import falsified

ROOT = Path(__file__).parents[2]
TO_THE_LIMIT = [f"S-{n}" for n in (1, 2, *range(6, 30), *range(34, 39), *range(40, 45))]

# A claim may belong to several results.
OWNERS = {claim: result for result in lemmas.results().values() for claim in result.claims}
CERTIFIED = [
    pytest.param(claim, slab, id=f"{result.id}-{claim.function.__name__}-{slab}")
    for claim, result in OWNERS.items()
    for slab in claim.slabs
    if has_certificate(claim)
]
TRUE = [p for p in CERTIFIED if p.values[0].expected == "holds"]
STRICT = [p for p in TRUE if re.search("[<>]|positive", p.values[0].name)]


def unbounded(claim):
    return [name for name, r in claim.variables.items() if r.open_low or r.open_high]


TAILED = [p for p in TRUE if len(unbounded(p.values[0])) == 1]


def tail_proofs(claim, slab):
    (name,) = unbounded(claim)
    for first, *_ in charts(claim.variables[name]):
        yield TailProof(gaps.vetted(claim, slab), slab, name, first, budget=400)


@pytest.mark.parametrize(("claim", "slab"), CERTIFIED)
def test_certificate(claim, slab):
    found = verdict(claim, slab, "certified")
    assert found.as_expected, found
    assert found.evidence in PROOFS, found


@pytest.mark.parametrize(("claim", "slab"), STRICT)
def test_a_strict_inequality_is_strict_on_every_piece(claim, slab, monkeypatch):
    examine, strict = Bisection.examine, []

    def on_box(self, piece):
        finding = examine(self, piece)
        if finding.status == "holds":
            strict.append(finding.sides.excess.low > 0)
        return finding

    def on_tail(difference):
        found = signs(difference)
        if found.holds_from is not None:
            strict.append(difference.sign > 0)
        return found

    monkeypatch.setattr(Bisection, "examine", on_box)
    monkeypatch.setattr("ebmt.claims.tails.signs", on_tail)
    assert prove(claim, slab).status == "holds"
    assert set(strict) == {True}


@pytest.mark.parametrize(("claim", "slab"), TRUE)
def test_false_neighbour_is_refuted(claim, slab):
    def harder(relation):
        # A box is too short for a faster rate to show, so cut the constant as well.
        false = falsified(relation)
        return replace(false, constant=false.constant / 4) if false.kind == "limit" else false

    assert prove(replace(claim, twist=harder), slab, budget=2000).status == "fails"


@pytest.mark.parametrize(
    ("claim", "slab"), [p for p in TAILED if not isinstance(rehearse(*p.values), Increasing)]
)
@ctx.workprec(128)
def test_a_tail_agrees_with_ball_arithmetic(claim, slab):
    """Right − left, as the proof expands it, meets Arb's value at two points of the tail."""
    for proof in tail_proofs(claim, slab):
        try:
            proof.run()
        except NoExpansion:
            assert claim.certify, "a claim with no tail must name its box"
            continue
        scope = proof.scope_on(proof.tail)
        proof.place(((arb(0), arb(0)),) * len(claim.variables), scope)
        difference = proof.difference(scope)
        for y in (arb(proof.start), arb(3 * proof.start)):
            balls = claim.scope(CertifiedModel(slab))
            for name in claim.variables:
                value = scope[name].at(y)
                balls[name] = Enclosure.of(value.low.union(value.high))
            true, expanded = (
                compare(proof.claim.relation(balls)).difference.centre,
                difference.at(y),
            )
            assert true.overlaps(expanded.low.union(expanded.high)), y


def strongest(id_):
    """Return the evidence for each claim that a result's statement makes, or that it rests on."""
    claims = (c for c in lemmas.find(id_).claims if not c.name.startswith("sharpness"))
    return {verdict(c, slab, "certified").evidence for c in claims for slab in c.slabs}


@pytest.mark.parametrize("id_", TO_THE_LIMIT)
def test_a_result_is_proved_to_the_limit(id_):
    assert strongest(id_) == {"proved"}


@pytest.mark.parametrize("id_", TO_THE_LIMIT)
def test_a_proof_to_the_limit_has_no_stand_in_for_infinity(id_):
    """A closed end at 1000 or at 1e-300 would be a cut that the verdict does not own up to."""
    for claim in lemmas.find(id_).claims:
        if isinstance(claim, Claim) and claim.expected == "holds" and not claim.step:
            for name in claim.variables.keys() & {"x", "y", "mu", "n", "w"}:
                ends = claim.variables[name].low, claim.variables[name].high
                closed = [end for end in ends if type(end) in (int, float, str)]
                sizes = [abs(arb(end)) for end in closed]
                assert all(s == 0 or 1e-10 < s < 100 for s in sizes[: 1 if name == "w" else 2]), (
                    claim
                )


def test_the_code_cites_every_fact_and_no_other():
    page = (ROOT / "book/start/certificates.md").read_text(encoding="utf-8")
    proved = [int(n) for n in re.findall(r"^\*\*(\d+)\. ", page, re.MULTILINE)]
    assert proved == list(range(1, len(proved) + 1))
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "ebmt").rglob("*.py"))
    citations = re.findall(r"\b[Ff]acts? (\d+)(?: and (\d+))?", source)
    assert {int(n) for pair in citations for n in pair if n} == set(proved)
