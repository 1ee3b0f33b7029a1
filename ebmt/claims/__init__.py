"""What a claim is, and how each kind is judged. These names are all a declaration needs."""

from ebmt.claims.boxes import FAR, Box
from ebmt.claims.declare import CaseClaim, Cases, Claim, Reduction
from ebmt.claims.ranges import (
    ALMOST_ONE,
    DEEPEST,
    INF,
    LARGEST,
    Among,
    Cut,
    Decades,
    Formula,
    Level,
    Size,
    Span,
    Weight,
)
from ebmt.claims.relations import Decreasing, Eq, Estimate, Increasing, Le, Tends
from ebmt.claims.result import Result
from ebmt.claims.verdict import Verdict
from ebmt.claims.witnesses import FromN, Lower, Onset, Upper
from ebmt.model import Model, R

__all__ = [
    "ALMOST_ONE",
    "DEEPEST",
    "FAR",
    "INF",
    "LARGEST",
    "Among",
    "Box",
    "CaseClaim",
    "Cases",
    "Claim",
    "Cut",
    "Decades",
    "Decreasing",
    "Eq",
    "Estimate",
    "Formula",
    "FromN",
    "Increasing",
    "Le",
    "Level",
    "Lower",
    "Model",
    "Onset",
    "R",
    "Reduction",
    "Result",
    "Size",
    "Span",
    "Tends",
    "Upper",
    "Verdict",
    "Weight",
]
