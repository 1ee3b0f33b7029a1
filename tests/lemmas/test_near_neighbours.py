"""A claim that says too little passes every check. So each bound must be nearly sharp somewhere."""

from dataclasses import replace

import pytest

from ebmt import lemmas
from ebmt.claims import Claim, Estimate, Le, Tends
from ebmt.claims.rehearsal import rehearse
from ebmt.fast.wide import Wide
from ebmt.slabs import CAUCHY
from tests.lemmas.test_nearby_false import rejected

NEAR = 2
# A step towards a proof may give away much to be provable.
NEAR_FOR_A_STEP = 100
# Bounds that the paper, or a proof, leaves looser than that: by result and function.
LOOSER = {
    # As the paper has them.
    ("S-9", "tail_ratio_is_larger"): 3,
    ("S-22", "end_point_rules"): 10,
    ("S-32", "null_step"): 3,
    ("S-32", "best_pair_seldom_gains"): 3,
    ("S-33", "best_pair_risk"): 5,
    ("S-38", "wrong_half"): 3,
    ("S-38", "remark_lower"): 3,
    ("S-39", "display_in_w"): 3,
    ("S-39", "display_in_n"): 3,
    ("S-41", "short_step"): 5,
    ("P1", "l_rule_odds"): 3,
    ("P2", "hindsight_obeys_bound"): 10,
    ("A48", "ratio_starts_below_one"): 3,
    ("A49", "tail_ratio_is_larger"): 3,
    # With the constant of a Poisson limit, which the listed settings do not reach.
    ("S-3", "w_hat_below_w0"): 3,
    ("S-4", "w_hat_bracketed"): 3,
    # With the constant that a proof gives.
    ("S-21", "m_tilde_continuous"): 3,
    ("S-23", "above_powers"): 10,
    ("S-24", "m1_upper"): 3,
    ("S-24", "m1_upper_plain"): 5,
    ("S-24", "m1_upper_moderate"): 10,
    ("S-24", "m1_above_null"): 5,
    ("S-25", "m1_upper_large"): 50,
    ("S-26", "m2_at_threshold"): 3,
    ("S-27", "m1_lower"): 3,
    ("S-29", "m1_saturates"): 20,
    ("S-30", "small_signals"): 50,
    ("S-31", "large_signal_grows"): 50,
}


def tightened(factor):
    """Return the twist that asks for the sides to be this factor apart."""

    def twist(relation):
        both = relation.as_inequality() if isinstance(relation, Tends) else relation
        if not isinstance(both, Le):
            return both
        if isinstance(both.left, Wide) or isinstance(both.right, Wide):
            left, right = abs(Wide.of(both.left)), abs(Wide.of(both.right))
            scale = Wide.where((left - right).mantissa > 0, left, right)
        else:
            scale = max(abs(Estimate.of(side).value) for side in (both.left, both.right))
        return Le(both.left + (1 - 1 / factor) * scale, both.right)

    return twist


def is_a_bound(claim, slab):
    """An identity, a monotonicity and a bare sign have no factor to be sharp by."""
    if not isinstance(claim, Claim):
        return True
    relation = rehearse(claim, slab)
    if isinstance(relation, Le):
        plain = [side for side in (relation.left, relation.right) if isinstance(side, int | float)]
        return plain != [0]
    return isinstance(relation, Tends)


def allowed(result, claim):
    usual = NEAR_FOR_A_STEP if isinstance(claim, Claim) and claim.step else NEAR
    return LOOSER.get((result.id, claim.function.__name__), usual)


def is_near(claim, slab, factor):
    kinds = set()

    def twist(relation):
        kinds.add(relation.kind)
        return tightened(factor)(relation)

    return rejected(replace(claim, twist=twist), slab) or kinds == {"identity"}


BOUNDS = [
    pytest.param(claim, slab, allowed(r, claim), id=f"{r.id}-{claim.function.__name__}-{slab}")
    for r in lemmas.results().values()
    for claim in r.claims
    for slab in claim.slabs
    if claim.expected == "holds" and is_a_bound(claim, slab)
]


@pytest.mark.parametrize(("claim", "slab", "factor"), BOUNDS)
def test_near_neighbour_is_rejected(claim, slab, factor):
    assert is_near(claim, slab, factor)


def test_every_allowance_has_a_claim():
    known = {(r.id, c.function.__name__) for r in lemmas.results().values() for c in r.claims}
    assert set(LOOSER) <= known


MUTATIONS = {
    "vacuous": lambda both: Le(0 * both.left, 1),
    "lower": lambda both: Le(both.left / 1000, both.right),
    "higher": lambda both: Le(both.left, both.right * 1000),
}


@pytest.mark.parametrize("mutation", MUTATIONS)
def test_a_loosened_bound_of_s40_is_caught(mutation):
    result = lemmas.find("S-40")
    bounds = [claim for claim in result.claims if not claim.step and is_a_bound(claim, CAUCHY)]
    assert bounds
    for claim in bounds:

        def twist(relation, claim=claim):
            both = relation.as_inequality() if isinstance(relation, Tends) else relation
            return tightened(allowed(result, claim))(MUTATIONS[mutation](both))

        assert not rejected(replace(claim, twist=twist), CAUCHY), claim.name
