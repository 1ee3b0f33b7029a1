"""Values of one sign: whether they are |z|, or chi-square or F statistics."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from ebmt.fitting.mistakes import ROUNDING
from ebmt.fitting.null import sample
from ebmt.fitting.scan import Scan

# No value that was rounded to 0.1 changes its bin by that.
_EDGES = np.array([0, 0.05, 0.25, 0.75, 1.25, 1.75, 2.25, 3.25, math.inf])
_INNER = 5  # bins, which signals hardly reach
_RARE_CHI_SQUARE = 18.5  # with 4 degrees of freedom, once in 1000
_EVIDENCE = math.log(30)  # sound values reach this likelihood ratio less than once in 100 times


class _Laws(NamedTuple):
    """The chances of the bins, with a row for each law."""

    sound: np.ndarray  # of |z|, with up to a fifth of signals.
    lookalikes: np.ndarray


@cache
def _laws() -> _Laws:
    from scipy.special import chdtr, fdtr, ndtr

    null, *signals = (ndtr(_EDGES - mu) - ndtr(-_EDGES - mu) for mu in (0, 2, 3, 5))
    sound = [null + share * (signal - null) for share in (0, 0.05, 0.1, 0.2) for signal in signals]
    # With more degrees of freedom in the numerator, they are plain to Pearson's test.
    others = [law for k in (1, 2, 3) for law in (chdtr(k, _EDGES), chdtr(k, k * _EDGES))]
    others += [np.append(fdtr(k, 30, _EDGES[:-1]), 1) for k in (2, 3)]
    return _Laws(np.diff(sound), np.diff(others))


def has_one_sign(data: Scan) -> bool:
    """Whether no two values differ in sign, but for numerical error."""
    negative, signed = data.central_negative, data.central - data.zeros
    if 0.3 * signed < negative < 0.7 * signed:
        return False
    low, high = float(np.nanmin(data.z)), float(np.nanmax(data.z))
    stray, reach = sorted((-low, high))
    if min(negative, signed - negative) < 0.05 * signed:
        # A likelihood ratio statistic dips a little below 0 where a fit has not converged.
        return stray <= min(reach / 20, 0.5)
    return stray <= ROUNDING * min(reach, 1)


def is_folded(data: Scan) -> bool:
    """Whether the signs were dropped: there is only one, and the values crowd towards 0."""
    if data.n < 10 or not has_one_sign(data):
        return False
    low, middle = np.quantile(abs(sample(data.z)), [0.05, 0.5], method="lower")
    return bool(low < middle / 3)  # for |N(0, 1)| the ratio is 0.09


def could_be_sizes(data: Scan) -> bool:
    """Whether values of one sign could be the |z| of N(0, 1) nulls and some signals."""
    counts, (sound, lookalikes) = np.histogram(abs(sample(data.z)), _EDGES)[0], _laws()
    if (np.log(lookalikes) @ counts).max() - (np.log(sound) @ counts).max() > _EVIDENCE:
        return False
    inner, chances = counts[:_INNER], sound[:, :_INNER]
    if (total := inner.sum()) < 50:  # too few for Pearson's test
        return True
    expected = total * chances / chances.sum(axis=1, keepdims=True)
    pearson = ((inner - expected) ** 2 / expected).sum(axis=1).min()
    # A spread of 1.15 or 0.9 gives 0.007 for each value.
    return bool(pearson < max(_RARE_CHI_SQUARE, 0.01 * total))
