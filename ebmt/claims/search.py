"""How far a witness can be pushed, with the claim's other witnesses held at their values."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TypeVar

import numpy as np

from ebmt.claims import gaps, progress
from ebmt.claims.cases import judge_cases
from ebmt.claims.declare import AnyClaim, CaseClaim, Claim
from ebmt.claims.judge import models
from ebmt.claims.ranges import Cut, Range, Size, Weight
from ebmt.claims.relations import Eq
from ebmt.claims.sampler import sample
from ebmt.claims.witnesses import Lower, Upper, Witness
from ebmt.fast.wide import Wide
from ebmt.slabs import Slab

C = TypeVar("C", bound=AnyClaim)

FARTHEST = math.asinh(5e7)  # past exp(−5e7), floats cannot tell the thresholds apart
_FIRST_STEP, _LONGEST_STEP = 1 / 8, 1 / 2  # on the scale of `position`
_PAST_ONSET = 4  # the cut's exponent is at least this many times the onset's

# The best constant is found again with the cuts a quarter as far, and a sixteenth. From one to the
# next, a remainder like 1/ζ shrinks 4-fold and one like 1/√ζ 2-fold, while log ζ does not shrink.
_NEARER = 1 / 4
_SETTLING = 0.85
_STEEP = 0.5
_VISIBLE = 0.005  # a smaller relative change could be the search's own error


@dataclass(frozen=True)
class Best:
    """The boldest value of a witness that the search saw hold.

    `best` is empty if none held. `at_limit` says that the witness's own limit held. If the value
    is still moving away at the cut, so that none may exist for the whole domain, `growing` lists
    it for three cuts, from the nearest.
    """

    claim: str
    slab: str
    witness: Witness
    committed: str
    best: str
    at_limit: bool = False
    growing: tuple[str, ...] = ()

    @property
    def holds_as_declared(self) -> bool:
        """Whether the committed value is on the safe side of the best."""
        if not self.best:
            return False
        return self.witness.bolder * (position(self.best) - position(self.committed)) > -1e-9


def position(value: str) -> float:
    """Place a value on a scale that is logarithmic near 1 and doubly so far from it."""
    return math.asinh(Wide.of(value).log())


def _value(position: float) -> str:
    return str(Wide.exp(math.sinh(position)))


def bolder(witness: Witness, value: str, by: float) -> str:
    """Return a value that claims a little more than this one."""
    return _value(position(value) + witness.bolder * by)


def _reaching(range_: Range, witness: Witness, value: str) -> Range:
    """Move a range's cut on, if this onset would leave too little of the range to sample."""
    exponent = _PAST_ONSET * Decimal(value).adjusted()
    low, high, cut = range_.low, range_.high, Cut(f"1e{exponent}")
    if isinstance(range_, Weight) and high == witness and isinstance(low, Cut):
        return Weight(high, low=cut) if exponent < Decimal(low).adjusted() else range_
    if isinstance(range_, Size) and low == witness and isinstance(high, Cut):
        return Size(low, cut) if exponent > Decimal(high).adjusted() else range_
    return range_


def with_witness(claim: C, witness: Witness, value: str) -> C:
    changed = replace(claim, overrides={**claim.overrides, witness.symbol: value})
    if isinstance(changed, Claim):
        moved = {name: _reaching(r, witness, value) for name, r in changed.variables.items()}
        return replace(changed, variables=moved)
    return changed


def seems_to_hold(claim: AnyClaim, slab: Slab) -> bool:
    """Judge in floats alone, on the search's own points."""

    def holds(seed: int) -> bool:
        if isinstance(claim, CaseClaim):
            return judge_cases(claim, slab, seed).status == "holds"
        found = sample(claim, models(slab).fast, seed)
        unclear = found.close.any() if claim.wary else found.close.all()
        return not found.refuted and (found.kind == Eq.kind or not unclear)

    return all(map(holds, claim.search_seeds))


def _bisect(holds: Callable[[str], bool], witness: Witness, start: str, tolerance: float) -> str:
    """Return the boldest value that holds, or "" if none does."""
    good = bad = position(start)
    limit, step = position(witness.limit), witness.bolder * _FIRST_STEP
    if holds(start):
        while (limit - (bad := good + step)) * step > 0 and holds(_value(bad)):
            good, step = bad, 2 * step
        if (limit - bad) * step <= 0:
            if holds(witness.limit):
                return witness.limit
            bad = limit
    else:
        while not holds(_value(good := bad - step)):
            bad, step = good, witness.bolder * min(2 * abs(step), _LONGEST_STEP)
            if abs(good) > FARTHEST:
                return ""
    # Beyond e^±30 it is the exponent that is found to this tolerance.
    while abs(math.sinh(good) - math.sinh(bad)) > tolerance * max(1, abs(math.sinh(good)) / 30):
        middle = (good + bad) / 2
        good, bad = (middle, bad) if holds(_value(middle)) else (good, middle)
    return _value(good)


def _trial(claim: AnyClaim, slab: Slab, witness: Witness) -> Callable[[str], bool]:
    def holds(value: str) -> bool:
        progress.tell(f"trying {witness.symbol} = {Decimal(value):.3g}")
        return seems_to_hold(with_witness(claim, witness, value), slab)

    return holds


def _fails_only_far_out(claim: Claim, slab: Slab) -> bool:
    """Whether it fails, and at no point within the nearer cuts."""
    found = sample(claim, models(slab).fast, claim.search_seeds[0])
    beyond = np.zeros_like(found.broken)
    for name, range_ in claim.variables.items():
        nearer = range_.with_cuts_moved(_NEARER)
        for end, side in ((nearer.low, -1), (nearer.high, 1)):
            if isinstance(end, Cut):
                beyond |= side * (found.values[name] - Wide.of(end)).mantissa > 0
    return bool(found.broken.any() and beyond[found.broken].all())


def _growth(
    claim: Claim, slab: Slab, witness: Witness, best: str, tolerance: float
) -> tuple[str, ...]:
    """Return the best constant for three cuts if it shows no sign of settling, else nothing."""

    def trial(factor: float) -> Callable[[str], bool]:
        variables = {name: r.with_cuts_moved(factor) for name, r in claim.variables.items()}
        return _trial(replace(claim, variables=variables), slab, witness)

    visible = max(_VISIBLE, 2 * tolerance) * max(1, abs(float(Wide.of(best).log())) / 30)
    a_little_bolder = str(Wide.of(best) * math.exp(witness.bolder * visible))
    if not _fails_only_far_out(with_witness(claim, witness, a_little_bolder), slab):
        return ()
    found = [best]
    for factor in (_NEARER, _NEARER**2):
        holds = trial(factor)
        if not holds(best):  # nothing is left of the range, so there is nothing to compare
            return ()
        found.insert(0, _bisect(holds, witness, found[0], tolerance))
    if not all(found):
        return ()
    near, middle, far = (Wide.of(value) ** -witness.bolder for value in found)
    first, second = float((middle - near) / middle), float((far - middle) / middle)
    # A lone small rise is more likely a peak that one grid caught and another missed.
    is_steady = first > visible or second > _STEEP
    return tuple(found) if is_steady and second > _SETTLING * first else ()


def search(claim: AnyClaim, slab: Slab, witness: Witness, tolerance: float = 1e-3) -> Best:
    """Bisect for the value at which the claim stops holding, to this relative tolerance."""
    if isinstance(claim, Claim):
        claim = gaps.vetted(claim, slab)
    start = claim.witness_values(slab)[witness.symbol]
    best = _bisect(_trial(claim, slab, witness), witness, start, tolerance)
    found = Best(claim.name, str(slab), witness, start, best, at_limit=best == witness.limit)
    is_constant = isinstance(witness, Upper | Lower) and best and not found.at_limit
    if is_constant and isinstance(claim, Claim) and claim.is_cut:
        return replace(found, growing=_growth(claim, slab, witness, best, tolerance))
    return found
