"""Claims that list their own cases: simulations, and exact finite sums."""

import math
from collections.abc import Mapping
from typing import Any

from ebmt.claims.declare import Claim, Status
from ebmt.claims.ranges import call
from ebmt.claims.relations import Eq, Estimate, Increasing, Relation, Tends
from ebmt.claims.sampler import NOISE
from ebmt.claims.verdict import Verdict
from ebmt.slabs import Slab

_ORDER = ("fails", "undecided", "holds", "tie")


def _judge_case(relation: Relation) -> tuple[str, float]:
    """Return a status and the margin between the confidence limits that decide it."""
    if isinstance(relation, Increasing):
        raise ValueError("a listed case compares two sides: use Le on neighbouring cases")
    both = relation.as_inequality() if isinstance(relation, Tends) else relation
    left, right = Estimate.of(both.left), Estimate.of(both.right)
    scale = max(abs(left.high), abs(right.high), abs(left.low), abs(right.low)) or 1.0
    least, most = (right.low - left.high) / scale, (right.high - left.low) / scale
    if isinstance(both, Eq):
        apart = max(abs(least), abs(most))
        return ("holds" if apart <= NOISE else "fails"), -apart
    if math.isnan(least) or most < -NOISE:
        return "fails", most
    if least > NOISE:
        return "holds", least
    return ("tie" if least >= -NOISE and most <= NOISE else "undecided"), least


def judge_cases(claim: Claim, slab: Slab, seed: int = 0) -> Verdict:
    """Judge every case, or only those that match the counter-example if there is one."""
    values = claim.witness_values(slab)
    scope = {name: float(values[witness.symbol]) for name, witness in claim.constants.items()}
    wanted = (claim.counter_example or {}).items()
    judged: list[tuple[str, float, Mapping[str, Any], str]] = []
    for case, stated in call(claim.function, {**scope, "slab": slab, "seed": seed}):
        if wanted <= case.items():
            relation = claim.twist(stated)
            status, margin = _judge_case(relation)
            status = "undecided" if status == "tie" and not claim.ties else status
            judged.append((status, margin, case, relation.kind))
    decided = [row for row in judged if row[0] != "tie"]
    if not decided:
        return Verdict.on(
            claim, slab, "undecided" if wanted else "fails", note="no case was judged"
        )
    worst, margin, case, kind = min(decided, key=lambda row: (_ORDER.index(row[0]), row[1]))
    outcome: Status = "holds" if worst == "holds" else "fails" if worst == "fails" else "undecided"
    ties = len(judged) - len(decided)
    return Verdict.on(
        claim,
        slab,
        outcome,
        kind="Monte Carlo" if claim.evidence == "simulated" else kind,
        margin=float(margin),
        worst={key: v if isinstance(v, str) else float(v) for key, v in case.items()},
        points=len(decided),
        note=f"{ties} ties: {claim.ties}" if ties else "",
    )
