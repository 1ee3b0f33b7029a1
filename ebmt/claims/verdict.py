"""How one claim fared under one slab."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ebmt.claims.declare import AnyClaim, Evidence, Status
from ebmt.fast.wide import Wide
from ebmt.slabs import Slab


@dataclass(frozen=True)
class Verdict:
    """The outcome of a claim.

    Attributes
    ----------
    evidence : str
        How the status was reached: "sampled", "simulated", "computed", "certified" or "proved".
    domain : str
        What that evidence covers.
    margin : float
        The least (right − left)/max(``|left|``, ``|right|``) seen; a positive one below the range
        of float64 is given as 5e-324. For an identity, minus the largest relative difference.
    worst : dict
        Where that was. A value beyond float64 is a string, such as "1e-12597".
    points : int
        How many points were decided, or how many pieces were proved.
    """

    name: str
    slab: str
    expected: Status
    status: Status
    evidence: Evidence
    domain: str
    kind: str = ""
    margin: float = math.nan
    worst: Mapping[str, float | str] = field(default_factory=dict)
    points: int = 0
    witnesses: Mapping[str, str] = field(default_factory=dict)
    note: str = ""

    @staticmethod
    def on(claim: AnyClaim, slab: Slab, status: Status, **fields: Any) -> "Verdict":
        """Fill in what the declaration already says."""
        declared: dict[str, Any] = {"evidence": claim.evidence, "domain": claim.examined(slab)}
        declared["witnesses"] = claim.witness_values(slab)
        return Verdict(claim.name, str(slab), claim.expected, status, **(declared | fields))

    @property
    def as_expected(self) -> bool:
        return self.status == self.expected

    def noting(self, note: str) -> "Verdict":
        """Return the verdict with a further remark."""
        return replace(self, note="; ".join(filter(None, [self.note, note])))


def storable(point: Mapping[str, Wide]) -> dict[str, float | str]:
    """Return a point with plain floats, and strings where a float cannot hold the value."""
    fits = {name: v.mantissa == 0 or abs(v.exponent) < 1020 for name, v in point.items()}
    return {name: float(v) if fits[name] else str(v) for name, v in point.items()}
