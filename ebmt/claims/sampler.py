"""A claim on the fast back end: a grid over its domain, refined around the worst points."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ebmt.claims.declare import Claim
from ebmt.claims.margins import measure
from ebmt.claims.ranges import Among, Formula, Scope, call
from ebmt.claims.relations import Eq, Increasing, Le, Tends
from ebmt.fast.wide import Wide

Point = dict[str, Wide]

NEXT = "next"  # in a point of a monotonicity claim, the value that the variable moves on to
_STRIDE = 1 / 256  # that move, as a fraction of the range
# Each round of refinement puts some points around each of the worst few, ever closer to them.
_ROUNDS, _CENTRES, _AROUND, _SHRINK = 4, 3, 24, 3
_APART = 2.5  # grid steps between two centres, so that they are not in one dip
# The size of the first grid for one, two and more intervals: 513, 41² and 15³ points.
_FIRST_GRID = (513, 1700, 3400)


def sides(claim: Claim, scope: Scope) -> Le | Eq:
    """Return a claim's relation at a point as two sides, in any arithmetic."""
    relation = claim.relation(scope)
    if isinstance(relation, Increasing):
        moved: Any = claim.relation({**scope, relation.along: scope[NEXT]})
        return Le(relation.value, moved.value)
    return relation.as_inequality() if isinstance(relation, Tends) else relation


@dataclass(frozen=True)
class Sample:
    """Points of a domain and the margin at each."""

    kind: str
    fractions: np.ndarray  # a row per point: how far along each range it lies
    values: Point
    margin: np.ndarray
    close: np.ndarray  # the margin is within the noise
    excepted: np.ndarray  # the point is in the region where the claim expects ties

    def point(self, index: int) -> Point:
        return {name: value[index] for name, value in self.values.items()}

    @property
    def broken(self) -> np.ndarray:
        """Where the claim is false, or a side is undefined."""
        return ~(self.close | (self.margin > 0))

    @property
    def refuted(self) -> bool:
        return bool(self.broken.any()) or not len(self.margin)

    def ranked(self) -> np.ndarray:
        """Return the indices from worst to best; NaN is worst, and close points come last."""
        settled = self.close & (self.kind != Eq.kind)
        return np.lexsort((np.nan_to_num(self.margin, nan=-np.inf), settled))

    def __add__(self, other: Sample) -> Sample:
        def join(a: np.ndarray, b: np.ndarray) -> np.ndarray:
            return np.concatenate([a, b])

        values = {
            name: Wide(join(v.mantissa, o.mantissa), join(v.exponent, o.exponent))
            for (name, v), o in zip(self.values.items(), other.values.values(), strict=True)
        }
        margin, close = join(self.margin, other.margin), join(self.close, other.close)
        fractions, excepted = (
            join(self.fractions, other.fractions),
            join(self.excepted, other.excepted),
        )
        return Sample(self.kind, fractions, values, margin, close, excepted)


@np.errstate(all="ignore")
def evaluate(claim: Claim, model: Any, fractions: np.ndarray) -> Sample:
    """Measure a claim at points given as fractions of each range, if they are in the domain."""
    scope, keep = claim.scope(model), np.ones(len(fractions), bool)
    for (name, range_), fraction in zip(claim.variables.items(), fractions.T, strict=True):
        scope[name], not_empty = range_.at(fraction, scope)
        keep &= not_empty
    if claim.given:
        keep &= ~(Wide.of(call(claim.given.function, scope)).mantissa < 0)
    fractions, values = fractions[keep], {name: scope[name][keep] for name in claim.variables}
    scope |= values
    relation = claim.relation(scope)
    if isinstance(relation, Increasing):
        range_ = claim.variables[relation.along]
        fraction = fractions[:, list(claim.variables).index(relation.along)].clip(max=1 - _STRIDE)
        values[relation.along] = range_.at(fraction, scope)[0]
        values[NEXT] = range_.at(fraction + _STRIDE, scope)[0]
        both = sides(claim, scope | values)
    else:
        both = relation.as_inequality() if isinstance(relation, Tends) else relation
    found, excepted = measure(both), np.array(False)
    if isinstance(claim.ties, Formula):
        excepted = Wide.of(call(claim.ties.function, scope | values)).mantissa >= 0
    columns = (np.broadcast_to(a, len(fractions)) for a in (found.margin, found.close, excepted))
    return Sample(relation.kind, fractions, values, *columns)


def inwards(fractions: np.ndarray) -> np.ndarray:
    """Return points a short step from these, off every face and off the middle of each range."""
    return np.where(fractions > 0.5, fractions - _STRIDE, fractions + _STRIDE)


def _axes(claim: Claim, points: int) -> list[np.ndarray]:
    """Return the fractions along each range: an odd number, so both ends and the middle are in."""
    listed = [len(r.values) if isinstance(r, Among) else 0 for r in claim.variables.values()]
    free = max(1, listed.count(0))
    budget = (points or _FIRST_GRID[min(free, 3) - 1]) / np.prod([n for n in listed if n])
    count = max(3, int(budget ** (1 / free) + 1e-9) | 1)
    return [(np.arange(n) + 0.5) / n if n else np.linspace(0, 1, count) for n in listed]


def first_grid_text(claim: Claim) -> str:
    """Say how many values of each variable the first grid has, as in "41 × 41 × 2"."""
    return " × ".join(str(len(axis)) for axis in _axes(claim, claim.points))


def grid(claim: Claim, points: int = 0) -> np.ndarray:
    """Return the first grid, as fractions."""
    axes = _axes(claim, points or claim.points)
    if not axes:
        return np.empty((1, 0))
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))


def _centres(found: Sample, apart: np.ndarray) -> np.ndarray:
    """Return the worst points that are not neighbours."""
    rest = found.fractions[found.ranked()]
    centres: list[np.ndarray] = []
    while len(rest) and len(centres) < _CENTRES:
        centres.append(rest[0])
        rest = rest[(abs(rest - rest[0]) > apart).any(axis=1)]
    return np.array(centres)


def sample(claim: Claim, model: Any, seed: int = 0) -> Sample:
    """Sample a claim's whole domain. Any seed but 0 moves the grid, all but its ends."""
    random = np.random.default_rng(seed)
    spacing = np.array([1 / max(1, len(axis) - 1) for axis in _axes(claim, claim.points)])
    fractions = grid(claim)
    if seed:
        inner = (fractions > 0) & (fractions < 1)
        fractions = (fractions + inner * spacing * random.uniform(-0.5, 0.5, fractions.shape)).clip(
            0, 1
        )
    found = evaluate(claim, model, fractions)
    for depth in range(_ROUNDS):
        if found.refuted or not claim.variables:
            break
        centres = np.repeat(_centres(found, _APART * spacing), _AROUND, axis=0)
        moves = random.uniform(-1, 1, centres.shape) * spacing / _SHRINK**depth
        found += evaluate(claim, model, (centres + moves).clip(0, 1))
    return found
