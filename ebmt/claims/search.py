"""How far a witness can be pushed, with the claim's other witnesses held at their values."""

import math
from dataclasses import dataclass, replace

from ebmt.claims.cases import judge_cases
from ebmt.claims.declare import Claim
from ebmt.claims.sampler import sample
from ebmt.claims.witnesses import Witness
from ebmt.fast.model import FastModel
from ebmt.fast.wide import Wide
from ebmt.slabs import Slab

_SEED = 1  # verdicts use seed 0, so no witness is fitted on the points that judge it
_FARTHEST = math.asinh(5e6)


@dataclass(frozen=True)
class Best:
    """The boldest value of a witness that the search saw hold.

    `best` is empty if none held. `at_limit` says that the witness's own limit held.
    """

    claim: str
    slab: str
    witness: Witness
    committed: str
    best: str
    at_limit: bool = False


def _position(value: str) -> float:
    """Place a value on a scale that is logarithmic near 1 and doubly so far from it."""
    return math.asinh(Wide.of(value).log())


def _value(position: float) -> str:
    return str(Wide.exp(math.sinh(position)))


def bolder(witness: Witness, value: str, by: float) -> str:
    """Return a value that claims a little more than this one."""
    return _value(_position(value) + witness.bolder * by)


def with_witness(claim: Claim, witness: Witness, value: str) -> Claim:
    return replace(claim, overrides={**claim.overrides, witness.symbol: value})


def search(claim: Claim, slab: Slab, witness: Witness) -> Best:
    """Bisect for the value at which the claim stops holding, to about 0.1%."""
    model, committed = FastModel(slab), witness.value(slab)

    def holds(value: str) -> bool:
        tried = with_witness(claim, witness, value)
        if claim.settings:
            return judge_cases(tried, slab, _SEED).status == "holds"
        return not sample(tried, model, _SEED).refuted

    def found(best: str, at_limit: bool = False) -> Best:
        return Best(claim.name, str(slab), witness, committed, best, at_limit)

    good = bad = _position(committed)
    limit, step = _position(witness.limit), witness.bolder / 8
    if holds(committed):
        while (limit - (bad := good + step)) * step > 0 and holds(_value(bad)):
            good, step = bad, 2 * step
        if (limit - bad) * step <= 0:
            if holds(witness.limit):
                return found(witness.limit, at_limit=True)
            bad = limit
    else:
        while not holds(_value(good := bad - step)):
            bad, step = good, witness.bolder * min(2 * abs(step), 0.5)
            if abs(good) > _FARTHEST:
                return found("")
    while abs(math.sinh(good) - math.sinh(bad)) > 1e-3 * max(1, abs(math.sinh(good)) / 30):
        middle = (good + bad) / 2
        good, bad = (middle, bad) if holds(_value(middle)) else (good, middle)
    return found(_value(good))
