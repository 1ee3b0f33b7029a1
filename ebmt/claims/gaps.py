"""A stated gap counts only once computer algebra has proved that it is right − left."""

from dataclasses import replace

from ebmt.claims.declare import Claim
from ebmt.claims.rehearsal import rehearse
from ebmt.claims.relations import Le
from ebmt.slabs import Slab

IGNORED = "the gap is ignored, since it is not proved equal to right − left"


def vetted(claim: Claim, slab: Slab) -> Claim:
    """Return the claim, without its gap if that is not proved."""
    relation = rehearse(claim, slab)
    if not isinstance(relation, Le) or relation.gap is None:
        return claim
    from ebmt.claims import algebra  # loads SymPy

    return claim if algebra.prove_gap(claim, slab) else replace(claim, drops_gap=True)
