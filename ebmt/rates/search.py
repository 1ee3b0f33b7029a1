"""A search for the θ with the largest FDR. What it finds is a lower bound on the supremum."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from ebmt.arguments import whole
from ebmt.fast.table import table
from ebmt.rates.groups import Pairs, grouped
from ebmt.rates.integral import rates
from ebmt.rates.problem import Problem
from ebmt.rates.table import thresholding
from ebmt.slabs import CAUCHY, Slab

# The peak in μ is narrow for the most signals, and lies within this reach of `_faintest`.
_FINE_STEP, _COARSE_STEP, _REACH = 0.1, 0.5, 2.0
_POWERS = (1, 0.5, 0)  # of the most signals: the numbers that are tried
_COUNT_STEP = 0.25  # in the log of the number of signals
_DECIMALS = 3  # of a mean
_SURE = 8.0  # a signal this far above √(2 log n) is always found
_TRIALS_PER_SIZE = 9  # of the simplex search over a mixture
_GAIN = 1e-3  # a mixture must raise the FDR by this share, so that a tie stays simple


class Worst(NamedTuple):
    """The worst signals found, as pairs (how many, mean), with their FDR and its error."""

    signals: Pairs
    fdr: float
    error: float


Judge = Callable[[Pairs], Worst]


def _faintest(n: float, count: float) -> float:
    """Return the mean at which the largest of `count` signals just reaches the largest null."""
    return math.sqrt(2 * math.log(n)) - math.sqrt(2 * math.log(count))


def _strong(n: float) -> float:
    return _faintest(n, 1) + _SURE


def _worst(found: Iterable[Worst]) -> Worst:
    return max(found, key=lambda one: one.fdr)


def _one_size(judge: Judge, n: float, most: float) -> Worst:
    """Scan the means of equal signals upwards, for several numbers, then climb the highest peak."""
    from scipy.optimize import minimize_scalar

    def at(count: float, mean: float) -> Worst:
        return judge(((count, round(float(mean), _DECIMALS)),))

    scans = {}
    for count in sorted({float(round(most**power)) for power in _POWERS}, reverse=True):
        step, start = _FINE_STEP if count == most else _COARSE_STEP, _faintest(n, count)
        further = np.geomspace(_REACH, _strong(n) - start, 6 if count == most else 2)
        scans[count] = start + np.concatenate([np.arange(0, _REACH - step / 2, step), further])
    places = [(count, i) for count, means in scans.items() for i in range(len(means))]
    count, i = max(places, key=lambda place: at(place[0], scans[place[0]][place[1]]).fdr)
    means = scans[count]
    around = means[max(i - 1, 0)], means[min(i + 1, len(means) - 1)]
    options = {"xatol": (around[1] - around[0]) / 60}
    peak = minimize_scalar(lambda mean: -at(count, mean).fdr, bounds=around, options=options)
    return _other_count(judge, most, _worst(at(count, mean) for mean in (means[i], peak.x)))


def _other_count(judge: Judge, most: float, best: Worst) -> Worst:
    """Climb over the number of equal signals, if a few more or fewer raise the FDR."""
    from scipy.optimize import minimize_scalar

    ((count, mean),) = best.signals

    def at(log_count: float) -> Worst:
        return judge(((min(max(float(round(math.exp(log_count))), 1.0), most), mean),))

    nearby = _worst(at(math.log(count) + step) for step in (-_COUNT_STEP, _COUNT_STEP))
    if nearby.fdr <= best.fdr + best.error:
        return best
    options = {"xatol": _COUNT_STEP / 10}
    peak = minimize_scalar(lambda x: -at(x).fdr, bounds=(0, math.log(most)), options=options)
    return _worst([nearby, at(peak.x)])


def _one_more_size(judge: Judge, n: float, most: float, base: Pairs) -> Worst:
    """Add a group at the expense of the first, then move all the means and the added counts."""
    from scipy.optimize import minimize

    def at(point: np.ndarray) -> Worst:
        means, log_counts = point[: len(base) + 1], point[len(base) + 1 :]
        counts = np.round(np.exp(log_counts.clip(0, math.log(most))))
        first = min(base[0][0], most - counts.sum())
        if first < 1:
            return Worst((), -math.inf, 0.0)
        rounded = abs(means).round(_DECIMALS).tolist()
        return judge(tuple(zip([float(first), *counts.tolist()], rounded, strict=True)))

    old_counts, old_means = np.transpose(base)
    starts = [
        np.array([*old_means, mean, *np.log(old_counts[1:]), math.log(count)])
        for count in (2, math.sqrt(most), max(1, most / 4))
        for mean in (_faintest(n, count) + 1, _strong(n))
    ]
    start = max(starts, key=lambda point: at(point).fdr)
    if at(start).fdr < 0:  # there is no signal to spare
        return at(start)
    steps = np.diag([_FINE_STEP] * len(base) + [_COARSE_STEP] + [1.0] * len(base))
    options = {
        "initial_simplex": np.vstack([start, start + steps]),
        "maxfev": _TRIALS_PER_SIZE * (len(base) + 1),
    }
    return at(
        minimize(lambda x: -max(at(x).fdr, 0), start, method="Nelder-Mead", options=options).x
    )


def least_favourable(
    n: float,
    s: float,
    *,
    level: float = 0.05,
    method: str = "EBayesq",
    slab: Slab = CAUCHY,
    sizes: int = 3,
) -> Worst:
    """Search for the vector with at most s non-zero means that has the largest FDR.

    It scans the number and the size of equal signals, and then tries mixtures near the worst of
    those. That takes about a second. A search is not a supremum: a worse vector may exist.

    Parameters
    ----------
    n, level, method, slab
        As for :func:`ebmt.error_rates`, one value each.
    s : int or float
        The most signals, from 1 to n.
    sizes : {1, 2, 3}
        The most different means.

    Returns
    -------
    Worst
        Its `signals` can be passed to :func:`ebmt.error_rates`. It also has `fdr` and `error`.

    Examples
    --------
    >>> worst = least_favourable(1000, 100, level=0.01, sizes=1)
    >>> [(count, round(mean, 1)) for count, mean in worst.signals], round(worst.fdr, 3)
    ([(100.0, 1.8)], 0.035)
    """
    n, most = float(grouped(n, []).counts.sum()), whole("s", s, "[1, 1e100]")
    if most > n:
        raise ValueError(f"s must be at most n; got s = {most:.15g} with n = {n:.15g}")
    p, procedure, mixed = table(slab), thresholding(method), int(whole("sizes", sizes, "[1, 3]"))
    t = procedure.level(level)

    @cache
    def judge(signals: Pairs) -> Worst:
        found = rates(Problem(p, grouped(n, signals)), procedure, t)
        return Worst(signals, found.fdr, found.fdr_error)

    best = mixture = _one_size(judge, n, most)
    for _ in range(mixed - 1):
        if mixture.signals:
            mixture = _one_more_size(judge, n, most, mixture.signals)
            best = mixture if mixture.fdr > (1 + _GAIN) * best.fdr + best.error else best
    return _worst([best, judge(())])
