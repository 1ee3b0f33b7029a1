"""A claim on the fast back end: a grid over its domain, refined around the worst points."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ebmt.claims.declare import Claim
from ebmt.claims.ranges import Among, Scope, call
from ebmt.claims.relations import Eq, Increasing, Le, Tends
from ebmt.fast.wide import Wide

Point = dict[str, Wide]

NOISE = 1e-9  # a relative difference that the fast back end does not vouch for
NEXT = "next"  # in a point of a monotonicity claim, the value that the variable moves on to
_STRIDE = 1 / 256  # that move, as a share of the range
_ROUNDS, _CENTRES, _AROUND = 4, 3, 24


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
    shares: np.ndarray  # a row per point: how far along each range it lies
    values: Point
    margin: np.ndarray
    close: np.ndarray  # the margin is within the noise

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
        return Sample(self.kind, join(self.shares, other.shares), values, margin, close)


def _margins(relation: Le | Eq) -> tuple[np.ndarray, np.ndarray]:
    left, right = Wide.of(relation.left), Wide.of(relation.right)
    scale = Wide.where((abs(left) - abs(right)).mantissa > 0, abs(left), abs(right))
    difference = right - left
    margin = np.where(difference.mantissa == 0, 0.0, np.asarray(difference / scale))
    margin = np.where(np.isinf(difference.mantissa), np.sign(difference.mantissa), margin)
    # A side that came from its logarithm is as uncertain as that logarithm.
    noise = NOISE + 1e-14 * np.nan_to_num(abs(scale.log()), posinf=0.0)
    if isinstance(relation, Eq):
        return -abs(margin), abs(margin) <= noise
    if relation.gap is None:
        return margin, abs(margin) <= noise
    gap = Wide.of(relation.gap)
    exact = np.where(gap.mantissa == 0, 0.0, np.asarray(gap / scale))
    exact = np.where(exact == 0, np.sign(gap.mantissa) * 5e-324, exact)
    mismatch = abs(exact - margin)
    return np.where(mismatch <= noise, exact, -mismatch), (exact == 0) & (mismatch <= noise)


@np.errstate(all="ignore")
def evaluate(claim: Claim, model: Any, shares: np.ndarray) -> Sample:
    """Measure a claim at points given as shares of each range, if they are in the domain."""
    scope, keep = claim.scope(model), np.ones(len(shares), bool)
    for (name, range_), share in zip(claim.variables.items(), shares.T, strict=True):
        scope[name], not_empty = range_.at(share, scope)
        keep &= not_empty
    if claim.given:
        keep &= ~(Wide.of(call(claim.given.function, scope)).mantissa < 0)
    shares, values = shares[keep], {name: scope[name][keep] for name in claim.variables}
    scope |= values
    relation = claim.relation(scope)
    if isinstance(relation, Increasing):
        range_ = claim.variables[relation.along]
        share = shares[:, list(claim.variables).index(relation.along)].clip(max=1 - _STRIDE)
        values[relation.along] = range_.at(share, scope)[0]
        values[NEXT] = range_.at(share + _STRIDE, scope)[0]
        both = sides(claim, scope | values)
    else:
        both = relation.as_inequality() if isinstance(relation, Tends) else relation
    margin, close = (np.broadcast_to(a, len(shares)) for a in _margins(both))
    return Sample(relation.kind, shares, values, margin, close)


def _axes(claim: Claim, points: int) -> list[np.ndarray]:
    """Return the shares along each range: an odd number, so both ends and the middle are in."""
    listed = [len(r.values) if isinstance(r, Among) else 0 for r in claim.variables.values()]
    free = max(1, listed.count(0))
    budget = (points or (513, 1700, 3400)[min(free, 3) - 1]) / np.prod([n for n in listed if n])
    count = max(3, int(budget ** (1 / free) + 1e-9) | 1)
    return [(np.arange(n) + 0.5) / n if n else np.linspace(0, 1, count) for n in listed]


def grid(claim: Claim, points: int = 0) -> np.ndarray:
    """Return the first grid, as shares."""
    axes = _axes(claim, points or claim.points)
    if not axes:
        return np.empty((1, 0))
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))


def _centres(found: Sample, apart: np.ndarray) -> np.ndarray:
    """Return the worst points that are not neighbours."""
    rest = found.shares[found.ranked()]
    centres: list[np.ndarray] = []
    while len(rest) and len(centres) < _CENTRES:
        centres.append(rest[0])
        rest = rest[(abs(rest - rest[0]) > apart).any(axis=1)]
    return np.array(centres)


def sample(claim: Claim, model: Any, seed: int = 0) -> Sample:
    """Sample a claim's whole domain. Any seed but 0 moves the grid, all but its ends."""
    random = np.random.default_rng(seed)
    spacing = np.array([1 / max(1, len(axis) - 1) for axis in _axes(claim, claim.points)])
    shares = grid(claim)
    if seed:
        inner = (shares > 0) & (shares < 1)
        shares = (shares + inner * spacing * random.uniform(-0.5, 0.5, shares.shape)).clip(0, 1)
    found = evaluate(claim, model, shares)
    for depth in range(_ROUNDS):
        if found.refuted or not claim.variables:
            break
        centres = np.repeat(_centres(found, 2.5 * spacing), _AROUND, axis=0)
        moves = random.uniform(-1, 1, centres.shape) * spacing / 3**depth
        found += evaluate(claim, model, (centres + moves).clip(0, 1))
    return found
