"""Claims that list their own cases: simulations, quadratures and exact finite sums."""

from typing import Any

import numpy as np

from ebmt.claims.declare import CaseClaim, Status
from ebmt.claims.margins import measure
from ebmt.claims.ranges import call
from ebmt.claims.relations import Eq, Estimate, Le, Relation, Tends
from ebmt.claims.verdict import Verdict
from ebmt.slabs import Slab

# The outcomes of a case, from the worst.
_FAILS, _UNDECIDED, _HOLDS, _TIE = range(4)
_STATUS: dict[int, Status] = {_FAILS: "fails", _UNDECIDED: "undecided", _HOLDS: "holds"}


def _sides(claim: CaseClaim, relation: Relation) -> Le | Eq:
    if isinstance(relation, Tends):
        return relation.as_inequality()
    if not isinstance(relation, Le | Eq):
        raise ValueError(
            f"{claim.name}: a listed case compares two sides, so write Le(a, b) for a <= b "
            f"(for a monotonicity, on neighbouring cases); got {relation!r}"
        )
    return relation


def _limits(sides: list[Any]) -> np.ndarray:
    return np.array([(side.low, side.high) for side in map(Estimate.of, sides)], float).T


@np.errstate(all="ignore")
def _outcomes(relations: list[Le | Eq]) -> tuple[np.ndarray, np.ndarray]:
    """Return each case's outcome, and the margin between the limits that decide it."""
    left_low, left_high = _limits([relation.left for relation in relations])
    right_low, right_high = _limits([relation.right for relation in relations])
    least, most = measure(Le(left_high, right_low)), measure(Le(left_low, right_high))
    is_identity = np.array([isinstance(relation, Eq) for relation in relations])
    equal = least.close & most.close
    broken = np.isnan(least.margin) | ~(most.close | (most.margin > 0))
    clear = ~least.close & (least.margin > 0)
    outcome = np.select([broken, clear, equal], [_FAILS, _HOLDS, _TIE], _UNDECIDED)
    margin = np.where(broken, most.margin, least.margin)
    apart = np.maximum(abs(least.margin), abs(most.margin))
    return (
        np.where(is_identity, np.where(equal, _HOLDS, _FAILS), outcome),
        np.where(is_identity, -apart, margin),
    )


def judge_cases(claim: CaseClaim, slab: Slab, seed: int = 0) -> Verdict:
    """Judge every case, or only those that match the counter-example if there is one."""
    values = claim.witness_values(slab)
    scope = {name: float(values[witness.symbol]) for name, witness in claim.constants.items()}
    wanted = (claim.counter_example or {}).items()
    listed = call(claim.function, {**scope, "slab": slab, "seed": seed})
    kept = [(case, claim.twist(stated)) for case, stated in listed if wanted <= case.items()]
    nothing = Verdict.on(claim, slab, "undecided" if wanted else "fails", note="no case was judged")
    if not kept:
        return nothing
    relations = [_sides(claim, relation) for _, relation in kept]
    has_limits = any(isinstance(side, Estimate) for r in relations for side in (r.left, r.right))
    if claim.evidence == "computed" and not has_limits:
        raise ValueError(f"{claim.name}: give a computed side as Estimate.within(value, error)")
    outcome, margin = _outcomes(relations)
    if not claim.ties:
        outcome[outcome == _TIE] = _UNDECIDED
    ties = int((outcome == _TIE).sum())
    if ties == len(kept):
        return nothing
    worst = np.lexsort((np.nan_to_num(margin, nan=-np.inf), outcome))[0]
    case, relation = kept[worst]
    return Verdict.on(
        claim,
        slab,
        _STATUS[outcome[worst]],
        kind="Monte Carlo" if claim.evidence == "simulated" else relation.kind,
        margin=float(margin[worst]),
        worst={key: v if isinstance(v, str) else float(v) for key, v in case.items()},
        points=len(kept) - ties,
        note=f"{ties} ties: {claim.ties}" if ties else "",
    )
