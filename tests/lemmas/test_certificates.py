"""Every certificate, as `ebmt check --backend certified` runs it, and how far they reach."""

import re
from dataclasses import replace

import numpy as np
import pytest

from ebmt import lemmas
from ebmt.claims import Among, Claim, Eq, Weight, boxes
from ebmt.claims.bisection import Bisection
from ebmt.claims.engine import has_certificate
from ebmt.claims.judge import models
from ebmt.claims.prover import prove
from ebmt.claims.ranges import resolve
from ebmt.claims.sampler import evaluate, grid
from ebmt.fast.wide import Wide
from ebmt.slabs import PAPER_SLABS
from tests.lemmas.test_nearby_false import falsified

CERTIFIED = [
    pytest.param(result, claim, slab, id=f"{result.id}-{claim.function.__name__}-{slab}")
    for result in lemmas.results().values()
    for claim in result.claims
    for slab in claim.slabs
    if has_certificate(claim)
]
BOXED = [p for p in CERTIFIED if p.values[1].expected == "holds"]
CENTRAL = {f"S-{n}" for n in (*range(10, 17), 20, 23, 24, 25, 26, 27, 28, 29, 37, 38, 40, 41, 43)}
STRICT = [p for p in BOXED if re.search("[<>]|positive", p.values[1].name)]


@pytest.mark.parametrize(("result", "claim", "slab"), CERTIFIED)
def test_certificate(result, claim, slab):
    found = prove(claim, slab)
    assert found.as_expected, found


@pytest.mark.parametrize(("result", "claim", "slab"), STRICT)
def test_a_strict_inequality_is_strict_on_every_piece(result, claim, slab, monkeypatch):
    examine, least = Bisection.examine, []

    def watched(self, piece):
        finding = examine(self, piece)
        if finding.status == "holds":
            least.append(finding.sides.excess.low)
        return finding

    monkeypatch.setattr(Bisection, "examine", watched)
    assert prove(claim, slab).status == "holds"
    assert min(least) > 0


@pytest.mark.parametrize(("result", "claim", "slab"), BOXED)
def test_false_neighbour_is_refuted(result, claim, slab):
    def harder(relation):
        # A box is too short for a faster rate to show, so cut the constant as well.
        false = falsified(relation)
        return replace(false, constant=false.constant / 4) if false.kind == "limit" else false

    assert prove(replace(claim, twist=harder), slab, budget=2000).status == "fails"


@pytest.mark.parametrize(("result", "claim", "slab"), BOXED)
def test_box_reaches_far_enough(result, claim, slab):
    """A weight runs from its onset to 1e-300 or 100 decades on; to 1e-10 if a moment has a mean."""
    scope = claim.scope(models(slab).fast)
    box = boxes.ranges(claim.variables, claim.certify, claim.witness_values(slab))
    moments = result.id in {"S-21", "S-24", "S-25", "S-26", "S-27", "S-28", "S-29"}
    for name, declared in claim.variables.items():
        low, high = (Wide.of(resolve(end, scope)) for end in (box[name].low, box[name].high))
        top = Wide.of(resolve(declared.high, scope))
        if isinstance(declared, Weight):
            assert float(high / top) > 1 - 2e-9
            depth = -10 if moments else min(-300, float(top.log()) / np.log(10) - 100)
            assert float(low.log()) / np.log(10) <= depth + 1e-6
        elif name in ("x", "y", "mu") and not isinstance(declared, Among):
            assert float(high) >= min(float(top), 20 if moments else 40)
        scope[name] = low


def is_complete(result):
    """Whether all but the identities are certified, and both slabs are covered."""

    def is_identity(claim):
        model = models(claim.slabs[0]).fast
        return isinstance(claim, Claim) and evaluate(claim, model, grid(claim, 1)).kind == Eq.kind

    slabs = {slab for c in result.claims if has_certificate(c) for slab in c.slabs}
    others = (claim for claim in result.claims if not has_certificate(claim))
    return slabs == set(PAPER_SLABS) and all(map(is_identity, others))


def test_most_of_the_supplement_is_certified():
    complete = {id_ for id_, r in lemmas.results().items() if id_[0] == "S" and is_complete(r)}
    assert complete >= CENTRAL
    assert len(complete) >= 25
