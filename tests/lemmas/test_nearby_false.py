"""No check may be one that cannot fail: each claim's false neighbours must be rejected."""

from dataclasses import replace

import pytest

from ebmt import lemmas
from ebmt.claims import CaseClaim, Eq, Increasing, Le, Tends
from ebmt.claims.cases import judge_cases
from ebmt.claims.judge import models
from ebmt.claims.sampler import sample
from ebmt.claims.search import bolder, search, with_witness

CLAIMS = [
    (f"{result.id}-{claim.function.__name__}-{slab}", claim, slab)
    for result in lemmas.results().values()
    for claim in result.claims
    for slab in claim.slabs
    if isinstance(claim, CaseClaim) or not claim.step
]
TRUE = [pytest.param(c, slab, id=name) for name, c, slab in CLAIMS if c.expected == "holds"]
FALSE = [pytest.param(c, slab, id=name) for name, c, slab in CLAIMS if c.expected == "fails"]
WITNESSES = [
    pytest.param(*p.values, witness, id=f"{p.id}-{witness.symbol}")
    for p in TRUE
    for witness in p.values[0].witnesses
]


def rejected(claim, slab):
    if isinstance(claim, CaseClaim):
        return judge_cases(claim, slab).status != "holds"
    return sample(claim, models(slab).fast).refuted


def falsified(relation):
    """Reverse the sides, move an identity by a millionth, or claim a faster rate."""
    match relation:
        case Le(left, right, gap):
            return Le(right, left, None if gap is None else -gap)
        case Eq(left, right):
            return Eq(left, right * (1 + 2**-20))
        case Increasing(value, along):
            return Increasing(-value, along)
        case Tends():
            return replace(relation, rate=relation.rate**1.5)


@pytest.mark.parametrize(("claim", "slab"), TRUE)
def test_false_neighbour_is_rejected(claim, slab):
    assert rejected(replace(claim, twist=falsified), slab)


@pytest.mark.parametrize(("claim", "slab", "witness"), WITNESSES)
def test_witness_past_the_best_is_rejected(claim, slab, witness):
    found = search(claim, slab, witness, tolerance=0.005)
    assert found.best, "no value holds on the search's own points"
    assert not found.growing, "only the cut bounds it"
    if found.at_limit:
        # Nothing is bolder, so the declaration must not claim less, unless a proof needs it to.
        assert found.committed == witness.limit or claim.by
    else:
        # Another seed moves a Monte Carlo bound by far more than it moves a grid.
        step = 0.5 if claim.evidence == "simulated" else 0.03
        if claim.function.__name__ == "T_falls_little":
            step = 0.06  # its peak is on the edge of its condition, where grids differ by 5%
        assert rejected(with_witness(claim, witness, bolder(witness, found.best, step)), slab)


@pytest.mark.parametrize(("claim", "slab"), FALSE)
def test_false_claim_is_found_without_its_counter_example(claim, slab):
    assert rejected(replace(claim, counter_example=None), slab)
