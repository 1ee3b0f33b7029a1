"""The one door to a verdict: which judge or prover a claim goes to, and what their answers mean."""

import math
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from ebmt.claims import boxes, counter_examples, gaps, other_slabs
from ebmt.claims.declare import AnyClaim, Claim, Evidence, Reduction
from ebmt.claims.judge import judge, models
from ebmt.claims.rehearsal import reads, rehearse, require_sound
from ebmt.claims.relations import Eq
from ebmt.claims.search import Best, search
from ebmt.claims.verdict import Verdict
from ebmt.slabs import Slab

BACKENDS = ("fast", "reference", "certified")
PROOFS: tuple[Evidence, ...] = ("certified", "proved")
_MEMORY = 4096  # verdicts or searches: several times what the book has
_ATTEMPTS = 3  # at witnesses for another slab
_FOLLOWS = "what follows from "


def has_certificate(claim: AnyClaim) -> bool:
    """Whether the declaration hands the claim to the prover, with a box or a counter-example."""
    return isinstance(claim, Claim) and (claim.certify is not None or claim.expected == "fails")


def asks_for_proof(claim: AnyClaim) -> bool:
    """Whether a full account of the claim should try for more than its sampled verdict."""
    return claim.in_book or claim.by is not None or has_certificate(claim)


def _as_proof(sampled: Verdict, evidence: Evidence, domain: str, note: str) -> Verdict:
    """Keep the sampled margin, which is all that a proof without pieces has to show."""
    return replace(sampled, evidence=evidence, domain=domain, note=note, points=0)


def _by_algebra(claim: Claim, slab: Slab, sampled: Verdict) -> Verdict | None:
    from ebmt.claims import algebra  # loads SymPy

    is_identity = isinstance(rehearse(claim, slab), Eq)
    prove = algebra.prove_identity if is_identity else algebra.prove_sign
    if not (proof := prove(gaps.vetted(claim, slab), slab)):
        return None
    return _as_proof(sampled, "proved", claim.whole_domain(slab), proof.note)


def _is_complete(claim: AnyClaim, slab: Slab, found: Verdict) -> bool:
    """Whether a claim is proved on all of its domain. A box will do if the domain is that box."""
    if found.evidence != "certified" or not isinstance(claim, Claim) or claim.is_cut:
        return found.evidence == "proved"
    whole = boxes.ranges(claim.variables, {}, claim.witness_values(slab))
    return found.domain == replace(claim, variables=whole).domain(slab)


def _by_hand(claim: AnyClaim, step: Reduction, slab: Slab, sampled: Verdict) -> Verdict:
    """Give a claim the weakest evidence among its premises."""
    premises = {p: verdict(p, slab, "certified") for p in step.premises if p.is_about(slab)}
    for found in premises.values():
        if found.status != "holds":
            note = f"its premise {found.name} ends as: {found.status}"
            return replace(sampled, status="undecided", note=note)
    if not premises or any(found.evidence not in PROOFS for found in premises.values()):
        return sampled
    how = "by hand, on the page" if claim.in_book else "by a step of yours, which is not checked"
    note = f"{how}: {step.text}. From: {'; '.join(p.name for p in premises)}"
    if parts := [found.domain for p, found in premises.items() if not _is_complete(p, slab, found)]:
        listed = dict.fromkeys(part.removeprefix(_FOLLOWS) for part in parts)
        return _as_proof(sampled, "certified", _FOLLOWS + " and from ".join(listed), note)
    domain = claim.whole_domain(slab) if isinstance(claim, Claim) else sampled.domain
    return _as_proof(sampled, "proved", domain, note)


def _by_prover(claim: Claim, slab: Slab, found: Verdict) -> Verdict:
    """Return the prover's verdict, unless what was `found` before says more."""
    if not slab.has_formulas("certified"):
        return found.noting("ball arithmetic has no formulas for this slab")
    from ebmt.claims.prover import prove  # loads flint

    proof = prove(claim, slab)
    if proof.status == "fails":
        return proof
    if found.status == "fails" and found.points:
        return found  # a box that holds must not hide a failure beyond it
    if found.evidence in PROOFS and (proof.status, proof.evidence) != ("holds", "proved"):
        return found
    if proof.status == "undecided" and claim.in_book and slab not in claim.slabs:
        return found.noting(f"not certified: {proof.note}")
    if proof.status == "holds" and math.isnan(proof.margin):  # a tail alone has no point to show
        return replace(proof, margin=found.margin, worst=found.worst)
    return proof


def _strongest(claim: AnyClaim, slab: Slab) -> Verdict:
    """Sample first: a proof by algebra or by hand speaks only of where both sides are defined."""
    found = verdict(claim, slab)
    if found.status == "holds" and claim.expected == "holds":
        if isinstance(claim, Claim) and (proved := _by_algebra(claim, slab, found)):
            return proved
        # Under another slab the premises would each get witnesses of their own.
        if claim.by and slab in claim.slabs:
            found = _by_hand(claim, claim.by, slab, found)
            # A user's step has no page to vouch for it, so the prover still tries to refute it.
            if found.status != "holds" or (found.evidence == "proved" and claim.in_book):
                return found
    if isinstance(claim, Claim) and (has_certificate(claim) or not claim.in_book):
        return _by_prover(claim, slab, found)
    return found


def _judge(claim: AnyClaim, slab: Slab, backend: str) -> Verdict:
    require_sound(claim, slab)
    return (
        _strongest(claim, slab) if backend == "certified" else judge(claim, models(slab), backend)
    )


# The book's claims are premises of many others. A user's may read globals that change.
_remembered = lru_cache(_MEMORY)(_judge)


def verdict(claim: AnyClaim, slab: Slab, backend: str = "fast") -> Verdict:
    """Judge a claim with its declared witnesses. "certified" gives the strongest evidence found."""
    return (_remembered if claim.in_book else _judge)(claim, slab, backend)


def _false_elsewhere(claim: AnyClaim, slab: Slab, backend: str) -> Verdict:
    """A statement that is false for the paper's slabs may fail at another point, or be true."""
    with suppress(counter_examples.Outside):
        if (found := _judge(claim, slab, backend)).status == "fails":
            return found
    found = judge(replace(claim, counter_example=None), models(slab))
    if found.status == "fails":
        return replace(found, expected="fails")
    return found.noting("it is false for other slabs")


def _needs_a_missing_Lambda(claim: AnyClaim, slab: Slab) -> bool:
    return isinstance(claim, Claim) and math.isinf(slab.Lambda) and "Lambda" in reads(claim, slab)


def far_tail(assumption: str, slab: Slab) -> list[Verdict]:
    """Return a failure if the slab's far tail breaks this assumption. No sample reaches so far."""
    if (how := slab.broken_assumptions.get(assumption)) is None:
        return []
    name, domain = "it holds in the far tail", "the slab's far tail"
    return [Verdict(name, str(slab), "holds", "fails", "sampled", domain, "limit", note=how)]


def is_declared_for(claim: AnyClaim, slab: Slab) -> bool:
    """Whether the claim lists this slab, with all its witnesses."""
    return slab in claim.slabs and not other_slabs.lacking(claim, slab)


def verdict_under(claim: AnyClaim, slab: Slab, backend: str = "fast") -> Verdict:
    """Judge a claim under any slab that it is about, after a search for the witnesses it lacks."""
    borrowed = other_slabs.with_borrowed_witnesses(claim, slab)
    if _needs_a_missing_Lambda(borrowed, slab):
        found = Verdict.on(borrowed, slab, "undecided", witnesses={})
        return found.noting("it is stated in Λ, and this slab has none")
    if claim.expected == "fails":
        return _false_elsewhere(borrowed, slab, backend)
    require_sound(borrowed, slab)
    for attempt in range(_ATTEMPTS):
        carried = other_slabs.carry(claim, slab)
        found = _judge(carried.claim, slab, backend).noting(carried.note)
        if found.status == "holds" or not (carried.fitted and carried.settled):
            break
        if found.status == "undecided":
            # The witnesses may have let in points where the sides are equal.
            wary = other_slabs.carry(replace(claim, wary=True), slab)
            if found.evidence not in PROOFS and wary.fitted:
                carried, found = wary, _judge(wary.claim, slab, backend).noting(wary.note)
            break
        # The fresh points showed more than the search had seen. So they join its points for good,
        # and others take their place.
        claim = replace(claim, seed=attempt + 2, search_seeds=(claim.seed, *claim.search_seeds))
    if (
        found.status == "fails" and found.evidence not in PROOFS and not found.points
    ):  # this slab leaves nothing to judge
        return replace(found, status="undecided")
    is_doubtful = not carried.settled and found.status == "holds" and found.evidence != "proved"
    return replace(found, status="undecided") if is_doubtful else found


def _search(claim: AnyClaim, slab: Slab, carry: bool) -> list[Best]:
    if claim.expected == "fails" or (isinstance(claim, Claim) and claim.step):
        return []
    complete = other_slabs.with_borrowed_witnesses(claim, slab) if carry else claim
    require_sound(complete, slab)
    if _needs_a_missing_Lambda(complete, slab):
        return [Best(claim.name, str(slab), w, "", "") for w in claim.witnesses]
    if carry:
        claim = other_slabs.carry(claim, slab).claim
    return [search(claim, slab, witness) for witness in claim.witnesses]


_remembered_search = lru_cache(_MEMORY)(_search)


def best_witnesses(claim: AnyClaim, slab: Slab, carry: bool = False) -> list[Best]:
    """Search for each witness's best value. With `carry`, first find those that the slab lacks."""
    return list((_remembered_search if claim.in_book else _search)(claim, slab, carry))
