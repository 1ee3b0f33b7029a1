"""The claims together pin down the model: an error of 1% in any function breaks one of them."""

from copy import copy

import pytest

from ebmt import lemmas
from ebmt.claims import Claim
from ebmt.claims.judge import Models, judge, models
from ebmt.slabs import CAUCHY, PAPER_SLABS

FUNCTIONS = ["xi", "zeta", "chi", "g", "G_bar", "m_tilde", "m1", "m2", "f_n"]
# The paper studies f_n under the quasi-Cauchy slab alone.
CASES = [(f, slab) for f in FUNCTIONS for slab in PAPER_SLABS if f != "f_n" or slab == CAUCHY]


def corrupted(model, name, factor):
    true, wrong = getattr(model, name), copy(model)
    setattr(wrong, name, lambda *arguments: true(*arguments) * factor)
    return wrong


@pytest.mark.parametrize("factor", [0.99, 1.01])
@pytest.mark.parametrize(("name", "slab"), CASES, ids=str)
def test_some_claim_fails(name, slab, factor):
    true = models(slab)
    wrong = Models(corrupted(true.fast, name, factor), corrupted(true.reference, name, factor))
    claims = [
        claim
        for result in lemmas.results().values()
        for claim in result.claims
        if claim.expected == "holds" and slab in claim.slabs and isinstance(claim, Claim)
        if name in claim.function.__code__.co_names
    ]
    assert any(judge(claim, wrong).status == "fails" for claim in claims)
