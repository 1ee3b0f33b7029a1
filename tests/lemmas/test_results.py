"""Every declared result, under each slab, as `ebmt check` runs it."""

import pytest

from ebmt import lemmas
from ebmt.claims.engine import verdict
from ebmt.report import Report
from ebmt.slabs import PAPER_SLABS

PAIRS = [
    pytest.param(result, slab, id=f"{result.id}-{slab}")
    for result in lemmas.results().values()
    for slab in PAPER_SLABS
    if any(slab in claim.slabs for claim in result.claims)
]
# mpmath takes seconds for each root of an equation in the moments, so the rest of the results
# meet the reference back end only in `ebmt check --backend reference`.
ON_REFERENCE = {"S-11", "S-12", "S-13", "S-14", "S-15", "S-16", "S-23"}


def report(result, slab, backend):
    claims = [claim for claim in result.claims if slab in claim.slabs]
    return Report(result, [verdict(claim, slab, backend) for claim in claims])


@pytest.mark.parametrize(("result", "slab"), PAIRS)
def test_result(result, slab):
    found = report(result, slab, "fast")
    assert found.ok, found


@pytest.mark.parametrize(("result", "slab"), [p for p in PAIRS if p.values[0].id in ON_REFERENCE])
def test_result_on_reference(result, slab):
    found = report(result, slab, "reference")
    assert found.ok, found
