"""The empirical null: the centre and spread of the bulk of the z-scores.

Each value is weighted by the null density itself, exp(−u²/2) with u = (z − centre)/spread, so
that a signal at u = 4 counts for 1/3000 of a value at the centre. Under N(centre, spread²) the
weighted u have mean 0 and variance 1/2, and the estimate solves those two equations.

Standard errors that are off by a factor give a multiple of a t statistic, whose normal score is
not a multiple of a normal one. So under `df` the null is that of x/se, and u is the normal score
of (x/se − centre)/spread.
"""

import math
from typing import NamedTuple

import numpy as np

from ebmt.fast.threads import BLOCK, by_block
from ebmt.fitting.inputs import Scores
from ebmt.fitting.rules import MEDIAN
from ebmt.fitting.scan import probes
from ebmt.fitting.student import normal_scores, t_values

FEWEST = 100  # values: the spread's standard error is then 11%

_VARIANCE = 2 / math.sqrt(3)  # n times that of the logarithm of the spread
_BINS, _REACH = 1 << 13, 16  # a long sample is binned this finely, to so many rough spreads
_STEPS, _TOLERANCE = 200, 1e-10
_STUDENT_TOLERANCE = 1e-5  # each step is a pass over the data, and binning errs by as much


class Null(NamedTuple):
    """The nulls' x/se is centre + spread·noise, where the noise is N(0, 1) or Student's."""

    centre: float
    spread: float

    def __str__(self) -> str:
        places = max(2, 2 - math.floor(math.log10(self.spread) + 0.5))
        return f"centre {self.centre:z.{places}f}, spread {self.spread:.{places}f}"


STANDARD = Null(0.0, 1.0)


@np.errstate(over="ignore")
def _rescaled(values: np.ndarray, null: Null) -> np.ndarray:
    out = np.subtract(values, null.centre, dtype=float)
    out /= null.spread
    return out


def standardised(scores: Scores, null: Null) -> Scores:
    """Return new scores whose null is N(0, 1), with standard errors to match."""
    scores = scores._replace(own=True, se=scores.se * null.spread)
    if scores.t is None or scores.df is None:
        return scores._replace(z=_rescaled(scores.z, null))
    t = _rescaled(scores.t, null)
    return scores._replace(z=normal_scores(t, scores.df), t=t)


def sample(z: np.ndarray) -> np.ndarray:
    """Return the values that are not missing; of a long array, a block's worth from all over."""
    if len(z) > BLOCK:
        some = probes(z, BLOCK)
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


def _within(outer: Null, inner: Null) -> Null:
    """Return the null of values that have the `inner` one once rescaled by the `outer`."""
    return Null(outer.centre + inner.centre * outer.spread, outer.spread * inner.spread)


@np.errstate(over="ignore", invalid="ignore")
def _rough(some: np.ndarray, quartile: float, folded: bool) -> Null | None:
    """Return the null from the median and the median deviation, for noise with this quartile."""
    middle = 0.0 if folded else float(np.median(some))
    spread = float(np.median(abs(some - middle))) / quartile
    return Null(middle, spread) if 0 < spread < math.inf else None


def _normal_null(z: np.ndarray, folded: bool) -> Null | None:
    some = sample(z)
    if not (rough := _rough(some, MEDIAN, folded)):
        return None
    if len(z) > BLOCK:
        found = _solve(*_binned(z, rough), folded)
    else:
        found = _solve(np.clip(_rescaled(some, rough), -1e3, 1e3), 1.0, folded)
    return found and _within(rough, found)


def _student_null(t: np.ndarray, df: np.ndarray | float, folded: bool) -> Null | None:
    """Rescale t until its normal scores have the standard null."""
    null = _rough(sample(t), t_values(np.array([MEDIAN]), float(np.median(df))).item(), folded)
    for _ in range(_STEPS):
        if not (null and (left := _normal_null(normal_scores(_rescaled(t, null), df), folded))):
            return None
        null = _within(null, left)
        if abs(left.centre) + abs(left.spread - 1) < _STUDENT_TOLERANCE:
            break
    return null


def estimate_null(scores: Scores, n: int, folded: bool, skip_zeros: bool) -> Null | None:
    """Estimate the null from n values among NaN. If they are `folded`, its centre is 0.

    Return None if there are too few values, or too many equal ones.
    """
    if n < FEWEST:
        return None
    z = scores.z
    if scores.t is None or scores.df is None:
        null = _normal_null(z[z != 0] if skip_zeros else z, folded)
    else:
        rows = ~np.isnan(z) & ((z != 0) | (not skip_zeros))
        df = scores.df[rows] if isinstance(scores.df, np.ndarray) else scores.df
        null = _student_null(scores.t[rows], df, folded)
    # A spread that errs low costs more false discoveries than one that errs high saves. At a
    # threshold t the two balance if its logarithm is raised by t²/2 times its variance, and t² is
    # at most about 2 log n.
    return null and _within(null, Null(0.0, math.exp(_VARIANCE * math.log(n) / n)))
