"""Witnesses for a slab that the declaration gives none for."""

import math
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_DOWN, ROUND_UP, Context, Decimal
from typing import Generic, NamedTuple

from ebmt.claims import gaps, progress
from ebmt.claims.declare import Claim
from ebmt.claims.search import (
    FARTHEST,
    Best,
    C,
    bolder,
    position,
    search,
    seems_to_hold,
    with_witness,
)
from ebmt.claims.witnesses import FromN, Onset, Witness
from ebmt.fast.wide import Wide
from ebmt.slabs import Slab

_TOLERANCE = 0.01  # finer would be lost in the room below
_ROOM = 0.08  # what is given back, so that a witness also holds on points that it has not seen
_LOOSEST = math.asinh(math.log(1e20))  # a constant beyond 1e±20 is taken not to exist
_STEPS = (0, 0.25, 0.5, 1, 2, 4, 8, 12, 16, 20)  # on the scale of `position`


class Carried(NamedTuple, Generic[C]):
    """A claim with a value for each witness, and what the search had to say."""

    claim: C
    note: str = ""
    fitted: bool = False  # the search found them
    settled: bool = True  # no constant was still growing at the cut


def _is_onset(witness: Witness) -> bool:
    return isinstance(witness, Onset | FromN)


def lacking(claim: C, slab: Slab) -> list[Witness]:
    """Return the witnesses that have no value for this slab."""
    return [w for w in claim.witnesses if not (w.has_value(slab) or w.symbol in claim.overrides)]


def with_borrowed_witnesses(claim: C, slab: Slab) -> C:
    """Give each witness that lacks a value the safest of those that it has for other slabs."""
    for witness in lacking(claim, slab):
        safest = min(witness.committed, key=lambda value: witness.bolder * position(value))
        claim = with_witness(claim, witness, safest)
    return claim


def _rounded(witness: Witness, value: Wide) -> str:
    """Keep two digits, or of a deep onset only its exponent, and err on the safe side."""
    rounding = ROUND_DOWN if witness.bolder > 0 else ROUND_UP
    exact = Decimal(str(value))
    if abs(exact.adjusted()) > 30:
        return f"1e{exact.adjusted() + (witness.bolder < 0)}"
    return f"{float(Context(2, rounding, MIN_EMIN, MAX_EMAX).plus(exact)):g}".replace("e-0", "e-")


def _with_room(witness: Witness, value: str) -> str:
    log = float(Wide.of(value).log())
    room = _ROOM * max(1, abs(log) if _is_onset(witness) else 1)
    return _rounded(witness, Wide.exp(log - witness.bolder * room))


def _loosened(claim: C, slab: Slab, witnesses: Sequence[Witness]) -> C | None:
    """Move these witnesses together towards safety, until the claim holds."""
    start, last = claim.witness_values(slab), None
    for step in _STEPS:
        tried = claim
        for w in witnesses:
            bound = FARTHEST if _is_onset(w) else _LOOSEST
            left = max(0, bound + w.bolder * position(start[w.symbol]))
            if step:
                tried = with_witness(tried, w, bolder(w, start[w.symbol], -min(step, left)))
        if tried.overrides == last:
            break
        progress.tell("looking for witnesses")
        if seems_to_hold(tried, slab):
            return tried
        last = tried.overrides
    return None


def _growth_note(found: Best) -> str:
    values = ", ".join(f"{Decimal(value):.3g}" for value in found.growing)
    return f"no {found.witness.symbol} seems to exist: as the cut recedes, the best is {values}"


def carry(claim: C, slab: Slab) -> Carried[C]:
    """Find witnesses under which a claim holds for this slab, on the search's own points.

    The onsets stay where the paper's slabs have them if constants alone will do, so that constants
    can be compared between slabs.
    """
    wanted = lacking(claim, slab)
    if not wanted:
        return Carried(claim)
    declared, claim = claim, with_borrowed_witnesses(claim, slab)
    constants = [witness for witness in wanted if not _is_onset(witness)]
    onsets = [witness for witness in wanted if _is_onset(witness)]
    trial = gaps.vetted(claim, slab) if isinstance(claim, Claim) else claim
    if constants and (loose := _loosened(trial, slab, constants)):
        moving = constants
    elif onsets and (loose := _loosened(trial, slab, wanted)):
        moving = constants + onsets
    else:
        return Carried(claim, "the search found no witnesses for this slab, so these are borrowed")
    note = ""
    for witness in moving:
        found = search(loose, slab, witness, _TOLERANCE)
        if found.growing:
            # The value for the nearest cut lets the verdict show where that value fails.
            loose = with_witness(loose, witness, _with_room(witness, found.growing[0]))
            note = _growth_note(found)
            break
        roomy = found.best if found.at_limit else _with_room(witness, found.best)
        # Safer is not always safe: a larger C may push a side out of its domain.
        value = roomy if seems_to_hold(with_witness(loose, witness, roomy), slab) else found.best
        loose = with_witness(loose, witness, value)
    for witness in wanted:
        declared = with_witness(declared, witness, loose.overrides[witness.symbol])
    return Carried(
        declared, note or "witnesses found for this slab, on other points", True, not note
    )
