"""Halving a box until ball arithmetic settles every piece of it."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from flint import arb

from ebmt.certified.jets import ANYTHING, ZERO, Jet, Unsure
from ebmt.claims import progress
from ebmt.claims.declare import Claim, Status
from ebmt.claims.pieces import (
    Piece,
    Place,
    Sides,
    compare,
    halves,
    narrowed,
    place,
    rising,
    sections,
)
from ebmt.claims.relations import Eq, Increasing

_NARROWEST = arb(2) ** -64  # as a fraction of a range
_LAST_LOOK = 300  # pieces


@dataclass(frozen=True)
class Finding:
    """What one piece shows."""

    piece: Piece
    status: Status | Literal["outside"]
    where: Place | None = None
    sides: Sides | None = None
    note: str = ""
    # The rest says how to go on with an undecided piece.
    guide: Jet | None = None  # the quantity whose range is too wide
    along: int = 0  # for a monotonicity, the slot of the slope that is wanted
    face: Piece | None = None  # a face on which the claim is hardest


def _free(piece: Piece) -> list[int]:
    return [i for i, (low, high) in enumerate(piece) if high - low > _NARROWEST]


def _width(piece: Piece, index: int) -> arb:
    return piece[index][1] - piece[index][0]


def _hardest_face(piece: Piece, excess: Jet) -> Piece | None:
    """Fix each variable along which the excess is monotone at the end where it is least."""
    face = piece
    for i in _free(piece):
        if (trend := excess.trend(i + 1)) is not None:
            end = piece[i][trend < 0]
            face = narrowed(face, i, end, end)
    return None if face is piece else face


def _doubt(finding: Finding) -> arb:
    """Return how loosely a piece knows the slope of a monotonicity, from 0 to 1."""
    if finding.status != "undecided":
        return ZERO
    slope = finding.guide.slopes[finding.along] if finding.along and finding.guide else ANYTHING
    return (slope.rad() / slope.abs_upper()).mid() if slope.is_finite() else arb(1)


@dataclass
class Bisection:
    """One attempt at a claim whose ranges are the box to prove.

    Only `examine` and the fact that two halves cover a piece matter to the result. Every choice of
    what to halve affects the cost alone.
    """

    claim: Claim
    constants: Mapping[str, Any]
    budget: int
    kind: str = ""
    tried: int = 0
    proved: int = 0
    margin: float = math.nan
    tightest: Place | None = field(default=None, repr=False)

    def examine(self, piece: Piece) -> Finding:
        self.tried += 1
        progress.tell(f"{self.proved:,} pieces proved")
        where = None
        try:
            where = place(self.claim, self.constants, piece)
            if where.outside:
                return Finding(piece, "outside")
            relation = self.claim.relation(where.scope)
            self.kind = relation.kind
            if isinstance(relation, Increasing):
                return self._monotone(piece, where, *rising(self.claim, relation, where))
            sides = compare(relation)
        except Unsure as error:
            return Finding(piece, "undecided", where, note=str(error), guide=error.culprit)
        if sides.excess.low >= 0:
            return Finding(piece, "holds", where, sides)
        broken = [jet for jet in where.conditions if not jet.centre >= 0]
        if sides.excess.centre < 0 and not broken:
            return Finding(piece, "fails", where, sides)
        note = "enclosures cannot prove an identity" if isinstance(relation, Eq) else ""
        guide = broken[0] if broken and not sides.excess.centre > 0 else sides.excess
        face = _hardest_face(piece, sides.excess) if where.inside else None
        return Finding(piece, "undecided", where, sides, note, guide, face=face)

    @staticmethod
    def _monotone(piece: Piece, where: Place, value: Jet, slot: int) -> Finding:
        if value.trend(slot) in (0, 1):
            return Finding(piece, "holds", where)
        if value.slopes[slot] < 0 and where.inside:
            return Finding(piece, "fails", where, note="it moves the wrong way here")
        return Finding(piece, "undecided", where, guide=value, along=slot)

    def _parts(self, finding: Finding) -> list[Finding]:
        """Return findings that settle a piece if they are all settled; none if it is too small."""
        piece, guide = finding.piece, finding.guide
        free = _free(piece)
        if finding.face:
            return [self.examine(finding.face)]
        if not free:
            return []
        if finding.along:
            # A jet does not say what blurs its slope, so try each variable.
            free.sort(key=lambda i: _width(piece, i), reverse=True)
            trials = [[self.examine(half) for half in halves(piece, i)] for i in free]
            enough = 2 * _doubt(finding) - 1 / 64  # a smaller gain leaves the choice to the widest
            return min(trials, key=lambda p: min((_doubt(p[0]) + _doubt(p[1])).mid(), enough.mid()))

        def effect(i: int) -> tuple[arb, arb]:
            slope = guide.slopes[i + 1] if guide else ZERO
            return slope.abs_upper() if slope.is_finite() else arb.pos_inf(), _width(piece, i)

        return [self.examine(half) for half in halves(piece, max(free, key=effect))]

    def run(self) -> Finding | None:
        """Return a piece that fails, or else one that is not settled; None if the claim holds."""
        axes = [sections(r) for r in self.claim.variables.values()]
        stack = [self.examine(piece) for piece in itertools.product(*axes)]
        stuck, limit = None, self.budget
        while stack:
            finding = stack.pop()
            if finding.status == "fails":
                return finding
            if finding.status == "holds":
                self.proved += 1
                self._measure(finding)
            elif finding.status == "undecided":
                if self.tried >= limit:
                    return stuck or finding
                parts = self._parts(finding)
                stack += sorted(parts, key=lambda part: part.status == "fails")
                if not (parts or stuck):
                    # This may be the edge of a failure, so look a little further.
                    stuck, limit = finding, min(limit, self.tried + _LAST_LOOK)
        if not stuck and self.kind != Increasing.kind:
            ends = [[(end, end) for pair in axis for end in sorted({*pair})] for axis in axes]
            for corner in itertools.product(*ends):
                self._measure(self.examine(corner))
        return stuck

    def _measure(self, finding: Finding) -> None:
        """Keep the least margin seen at a centre or a corner. It is no part of the proof."""
        if finding.sides and finding.where and finding.where.inside:
            margin = finding.sides.margin
            if not (math.isnan(margin) or margin >= self.margin):
                self.margin, self.tightest = margin, finding.where
