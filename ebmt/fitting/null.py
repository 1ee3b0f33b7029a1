"""The empirical null: the centre and spread of the bulk of the z-scores.

Each value is weighted by the null density itself, exp(−u²/2) with u = (z − centre)/spread, so
that a signal at u = 4 counts for 1/3000 of a value at the centre. Under N(centre, spread²) the
weighted u have mean 0 and variance 1/2, and the estimate solves those two equations.
"""

import math
from typing import NamedTuple

import numpy as np

from ebmt.fast.threads import BLOCK, by_block

FEWEST = 100  # values: the spread's standard error is then 11%

_QUARTILE = 0.6744897501960817  # of N(0, 1)
_VARIANCE = 2 / math.sqrt(3)  # n times that of the logarithm of the spread
_BINS, _REACH = 1 << 13, 16  # a long sample is binned this finely, to so many rough spreads
_STEPS, _TOLERANCE = 200, 1e-10


class Null(NamedTuple):
    """A normal law for the z-scores of the nulls."""

    centre: float
    spread: float

    def __str__(self) -> str:
        places = max(2, 2 - math.floor(math.log10(self.spread) + 0.5))
        return f"centre {self.centre:z.{places}f}, spread {self.spread:.{places}f}"


STANDARD = Null(0.0, 1.0)


@np.errstate(over="ignore")
def rescaled(z: np.ndarray, null: Null) -> np.ndarray:
    """Return new scores whose null is N(0, 1)."""
    out = np.subtract(z, null.centre, dtype=float)
    out /= null.spread
    return out


def sample(z: np.ndarray) -> np.ndarray:
    """Return the values that are not missing; of a long array, a block's worth from all over."""
    if len(z) > BLOCK:
        # Multiples of the golden ratio fall in step with no pattern in the data.
        places = np.arange(BLOCK) * ((math.sqrt(5) - 1) / 2) % 1 * len(z)
        some = z[places.astype(int)]
        if np.isnan(some).mean() < 0.9:
            z = some
    return z[~np.isnan(z)].astype(float, copy=False)


def _binned(z: np.ndarray, rough: Null) -> tuple[np.ndarray, np.ndarray]:
    """Return the middles of the bins, in rough spreads from the rough centre, and their counts."""
    width = 2 * _REACH / _BINS

    @np.errstate(over="ignore")
    def count(block: slice) -> np.ndarray:
        place = np.subtract(z[block], rough.centre, dtype=float) / (width * rough.spread)
        place += _BINS / 2 + 1
        # The two outer bins take the far values and the missing ones.
        return np.bincount(np.fmin(np.fmax(place, 0), _BINS + 1).astype(int), minlength=_BINS + 2)

    return (np.arange(_BINS) + 0.5) * width - _REACH, sum(by_block(count, len(z)))[1:-1]  # type: ignore[index]


def _solve(points: np.ndarray, counts: np.ndarray | float, folded: bool) -> Null | None:
    """Solve the two equations, starting from N(0, 1)."""
    centre, spread = 0.0, 1.0
    for _ in range(_STEPS):
        u = (points - centre) / spread
        weights = counts * np.exp(-0.5 * u * u)
        weights /= weights.sum()
        mean = 0.0 if folded else float((weights * u).sum())
        variance = min(float((weights * (u - mean) ** 2).sum()), 0.6)  # a cap on the step
        # Move to the normal law that would have given this weighted mean and variance.
        shift, factor = mean / (1 - variance), math.sqrt(variance / (1 - variance))
        centre, spread = centre + shift * spread, spread * factor
        if spread < 0.05:  # it is closing in on a heap of equal values
            return None
        if abs(shift) + abs(factor - 1) < _TOLERANCE:
            break
    return Null(centre, spread)


@np.errstate(over="ignore", invalid="ignore")
def estimate_null(z: np.ndarray, n: int, folded: bool) -> Null | None:
    """Estimate the null from n values among NaN. If they are `folded`, its centre is 0.

    Return None if there are too few values, or too many equal ones.
    """
    if n < FEWEST:
        return None
    some = sample(z)
    middle = 0.0 if folded else float(np.median(some))
    rough = Null(middle, float(np.median(abs(some - middle))) / _QUARTILE)
    if not 0 < rough.spread < math.inf:
        return None
    if len(z) > BLOCK:
        found = _solve(*_binned(z, rough), folded)
    else:
        found = _solve(np.clip((some - middle) / rough.spread, -1e3, 1e3), 1.0, folded)
    if found is None:
        return None
    # A spread that errs low costs more false discoveries than one that errs high saves. At a
    # threshold t the two balance if its logarithm is raised by t²/2 times its variance, and t² is
    # at most about 2 log n.
    margin = math.exp(_VARIANCE * math.log(n) / n)
    return Null(middle + found.centre * rough.spread, found.spread * rough.spread * margin)
