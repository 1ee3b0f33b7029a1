"""The law of ŵ, with tails that keep their digits down to 1e-300."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ebmt.arguments import listed, real
from ebmt.fast.table import table
from ebmt.rates.groups import Signals, grouped
from ebmt.rates.inversion import DEPTH, Contour, blur_at, cumulants, doublings, invert, split
from ebmt.rates.problem import (
    ABOVE,
    BELOW,
    SHARPNESS,
    Problem,
    blur_error,
    require_clear_sign,
    unreachable,
)
from ebmt.rates.proportions import ONE, cut_at
from ebmt.rates.terms import Law, Score, law_of
from ebmt.slabs import CAUCHY, Slab

if TYPE_CHECKING:
    import pandas as pd

_AIM = 1e-4  # of the error, as a share of the smaller side
_RARE = math.log(1e-2)  # below this Chernoff bound, the contour is laid for relative accuracy
_LEAST = math.log(1e-300)
_TILTS_PER_DOUBLING = 8
_CANCELLATION = 6.0  # the log of how far the terms may exceed Chernoff's bound
_TAIL_ERROR = 1e-6  # of a rare event, as a share of that bound; runs with twice the nodes agree


class Sides(NamedTuple):
    """P(ŵ ≤ w), P(ŵ > w), and an estimate of their absolute error."""

    below: float
    above: float
    error: float


def _rare_contour(score: Score, law: Law, blur: float, sign: float) -> Contour:
    """Return a contour near the saddle point, whose error is small beside Chernoff's bound."""
    first, count = doublings(score, law, blur)
    firsts = first * 2 ** (np.arange(_TILTS_PER_DOUBLING) / _TILTS_PER_DOUBLING)
    tilts = np.outer(firsts, 2.0 ** np.arange(count)).ravel()
    logs = np.ravel([cumulants(score, law, 0.0, False, blur, sign * c, count) for c in firsts])
    log_bound = min(logs.min(), 0.0)
    depth, near = DEPTH - log_bound, tilts[logs <= logs.min() + _CANCELLATION]
    gaps = tilts - near[:, None]
    ahead = np.divide(logs + depth, gaps, out=np.full(gaps.shape, math.inf), where=gaps > 0)
    periods = np.maximum(depth / near, ahead.min(axis=1))
    return Contour(sign * near[periods.argmin()], periods.min(), log_bound)


def _side(
    problem: Problem, score: Score, sign: float, sharpness: float
) -> tuple[np.ndarray, float]:
    """Return P(sign·T > 0) in each blur, and the error that no sharper blur would lower."""
    blur = blur_at(score, 0.0, sharpness)
    law = law_of(problem.p, score, math.inf, blur)
    path = _rare_contour(score, law, blur, sign)
    if path.log_bound < _LEAST:
        return np.zeros(2), math.exp(_LEAST)
    if path.log_bound > _RARE:
        values, doubt, _ = split(problem.p, score, math.inf, False, sharpness, sign)
        return values[:, ONE], doubt
    no_cut = cut_at(score.counts, score.means, math.inf, False)
    values = invert(problem.p, score, law, no_cut, 0.0, blur, path)
    return values[:, ONE], _TAIL_ERROR * math.exp(path.log_bound)


def sides(problem: Problem, w: float) -> Sides:
    """Return the chances that ŵ is on either side of w."""
    if not 1 / problem.n <= w < 1:
        return Sides(float(w >= 1), float(w < 1), 0.0)
    score = problem.score(math.log(w))
    require_clear_sign(score)
    sign, chance, error = ABOVE if score.mean < 0 else BELOW, math.nan, math.inf
    for sharpness in SHARPNESS:
        values, doubt = _side(problem, score, sign, sharpness)
        if math.isnan(values[0]):
            break
        chance, error = float(values[0].clip(0, 1)), float(blur_error(values) + doubt)
        if error <= _AIM * chance + 2 * doubt:
            break
    if not error <= _AIM:
        raise unreachable(f"the law of ŵ has too fine a structure at {w:.6g}")
    return Sides(1 - chance, chance, error) if sign == ABOVE else Sides(chance, 1 - chance, error)


def weight_law(
    n: float, signals: Signals, w: float | Iterable[float], *, slab: Slab = CAUCHY
) -> "pd.DataFrame":
    """Compute the law of the estimated weight ŵ for given means, with no simulation.

    Parameters
    ----------
    n, signals, slab
        As for :func:`ebmt.error_rates`.
    w : float or list of float
        Weights in (0, 1]. ŵ has an atom at each end of [1/n, 1]: see `below` at 1/n, and `above`
        just under 1.

    Returns
    -------
    pandas.DataFrame
        A row per weight, with the columns w, below = P(ŵ ≤ w), above = P(ŵ > w) and error. The
        last estimates the absolute error of the smaller chance. It is at most 1e-4, and in the
        tails it shrinks with that chance.

    Examples
    --------
    >>> from ebmt.rates import weight_law
    >>> law = weight_law(10_000, [(100, 3.5)], [0.02, 0.1])
    >>> [f"{chance:.2g}" for chance in law.above]
    ['0.65', '3.4e-152']
    """
    import pandas as pd

    problem = Problem(table(slab), grouped(n, signals))
    weights = listed("w", w, lambda value: real("w", value, "(0, 1]"))
    return pd.DataFrame([(w, *sides(problem, w)) for w in weights], columns=["w", *Sides._fields])
