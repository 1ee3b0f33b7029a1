"""All results at once: their strongest evidence, and the sample size from which each applies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ebmt.claims import Claim, FromN, Onset, Result, Verdict, Weight
from ebmt.claims.declare import AnyClaim
from ebmt.claims.engine import PROOFS
from ebmt.claims.ranges import resolve
from ebmt.claims.sampler import grid
from ebmt.claims.search import Best, with_witness
from ebmt.fast.model import FastModel
from ebmt.fast.wide import Wide
from ebmt.report.checks import check_all
from ebmt.slabs import Slab

# From strongest to weakest, with the colour of each on the map.
GRADES = {
    "proved": "#5fbf9a",
    "certified": "#a5dcc4",
    "partly certified": "#dcf1e7",
    "computed": "#e3d7f4",
    "sampled": "#cfe6f7",
    "simulated": "#fbe3b0",
}


@dataclass(frozen=True)
class Standing:
    """A result, with each claim's strongest verdict under each slab."""

    result: Result
    verdicts: list[Verdict]

    @property
    def grade(self) -> str:
        """A key of GRADES, from the claims that hold: a counter-example proves nothing true."""
        kinds = {v.evidence for v in self.verdicts if v.expected == "holds"}
        if kinds <= set(PROOFS):
            return "proved" if kinds == {"proved"} else "certified"
        if kinds & set(PROOFS):
            return "partly certified"
        return next(kind for kind in ("simulated", "computed", "sampled") if kind in kinds)

    def count(self, evidence: str) -> int:
        return sum(verdict.evidence == evidence for verdict in self.verdicts)


def standings(workers: int = 1) -> list[Standing]:
    """Run every check and certificate, and raise unless each ends as expected."""
    reports = check_all(backend="certified", workers=workers)
    if wrong := [report for report in reports if not report.ok]:
        raise AssertionError("\n".join(map(repr, wrong)))
    return [Standing(report.result, report.verdicts) for report in reports]


def link(result: Result) -> str:
    """Return the address of a result, from any page of the book that lies in a folder."""
    return f"../{result.page}.html#{result.id.lower()}"


@np.errstate(all="ignore")
def starts_at(claim: AnyClaim, slab: Slab, found: Sequence[Best]) -> tuple[float, float] | None:
    """Return log₁₀ of the n from which a claim applies, for its easiest and hardest parameters.

    That is its N₀, or 1/ω₀, since ŵ is at least 1/n. The onsets are the best that were `found`.
    The answer is None for a claim with neither a weight nor an n.
    """
    if not isinstance(claim, Claim) or claim.step:
        return None
    for best in found:
        mine = (best.claim, best.slab) == (claim.name, str(slab))
        if mine and isinstance(best.witness, Onset | FromN):
            claim = with_witness(claim, best.witness, best.best)
    scope, fractions = claim.scope(FastModel(slab)), grid(claim, 200)
    for (name, range_), fraction in zip(claim.variables.items(), fractions.T, strict=True):
        if name == "n":
            sizes = Wide.of(resolve(range_.low, scope)).log()
        elif name in ("w", "u") and isinstance(range_, Weight):
            sizes = -Wide.of(resolve(range_.high, scope)).log()
        else:
            scope[name] = range_.at(fraction, scope)[0]
            continue
        return float(sizes.min() / np.log(10)), float(sizes.max() / np.log(10))
    return None
