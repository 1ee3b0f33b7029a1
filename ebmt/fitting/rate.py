"""The rate of a Laplace slab, by marginal maximum likelihood together with the weight.

For each rate the best weight is found as usual. That profile can have several peaks, such as one
for an outlier and one for many small effects. So its derivative is followed along a grid, each
peak is refined, and the highest wins.
"""

import math
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ebmt.fast.cells import Cells
from ebmt.fitting import score
from ebmt.slabs.laplace import rates

# The greatest rate, per standard error; EbayesThresh has the same. A narrower slab is all but the
# spike, and noise alone would often give it the whole weight, and every value an ℓ-value of 0.
GREATEST = 3.0

_LEAST = 1e-300
_GRID_STEP = math.log(2)
_TOLERANCE = 1e-11  # in the logarithm of the rate


class Estimate(NamedTuple):
    """A Laplace prior."""

    a: float
    w: float


class _Point(NamedTuple):
    """The profile likelihood at one rate."""

    w: float
    climb: float  # its derivative in log a, divided by w


def _typical(se: np.ndarray) -> float:
    """Return the mean that weights errors as the data do: a value tells 1/se⁴ of a narrow slab."""
    least = se.min()
    return float(least * np.mean(np.square(np.square(least / se))) ** -0.25)


def _evidence(z: np.ndarray, a: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ratio, climb = np.empty(len(z)), np.empty(len(z))
    rates.evidence(z, a, ratio, climb)
    return ratio, climb


@np.errstate(divide="ignore")
def _weight(ratio: np.ndarray, counts: np.ndarray, w_min: float) -> float:
    return score.solve(1 / np.maximum(ratio - 1, score.LEAST_BETA), counts, w_min)


def weight(z: np.ndarray, a: np.ndarray, w_min: float) -> float:
    """Return ŵ in [w_min, 1], when each z has a slab with a known rate. No z is NaN."""
    return _weight(_evidence(np.abs(z, dtype=float), a)[0], np.ones(len(z)), w_min)


class _Profile:
    """The likelihood, on a few thousand points that stand for all. Rates are per `unit` of x."""

    def __init__(
        self, z: np.ndarray, se: np.ndarray | float, w: float | None, w_min: float
    ) -> None:
        self.unit = _typical(se) if isinstance(se, np.ndarray) else se
        cells = Cells(abs(z), np.log(se) - math.log(self.unit))
        self._z, log_se, self._counts = cells.condensed()
        self._se, self._w, self._w_min = np.exp(log_se), w, w_min

    def _rates(self, log_a: float) -> np.ndarray:
        return rates.on_z(math.exp(log_a), self._se)

    def least_rate(self) -> float:
        """Return a rate below which the likelihood rises, as E|θ| is at most |x| + se."""
        reach = np.max((self._z + 1) * self._se, initial=1.0, where=self._z < math.inf)
        return max(1 / reach, _LEAST)

    def at(self, log_a: float) -> _Point:
        ratio, climb = _evidence(self._z, self._rates(log_a))
        w = _weight(ratio, self._counts, self._w_min) if self._w is None else self._w
        return _Point(w, float(np.sum(self._counts * climb / (max(w, _LEAST) + (1 - w) / ratio))))

    def height(self, log_a: float, w: float) -> float:
        terms = rates.each(rates.log_marginal, self._z, w, self._rates(log_a))
        return float(np.sum(self._counts * terms))


@np.errstate(divide="ignore", over="ignore", invalid="ignore")
def estimate(z: np.ndarray, se: np.ndarray | float, w: float | None, w_min: float) -> Estimate:
    """Fit the prior of z·se, with its weight fixed at w or sought in [w_min, 1]. No z is NaN."""
    from scipy.optimize import brentq

    profile = _Profile(z, se, w, w_min)
    at = cache(profile.at)
    low, high = math.log(profile.least_rate()), math.log(GREATEST)
    grid = np.linspace(low, high, 1 + math.ceil((high - low) / _GRID_STEP)).tolist()
    peaks = [high] if not at(high).climb < 0 else []
    peaks += [low] if at(low).climb <= 0 else []
    peaks += [
        brentq(lambda log_a: at(log_a).climb, left, right, xtol=_TOLERANCE)
        for left, right in pairwise(grid)
        if at(left).climb > 0 >= at(right).climb
    ]
    best = max(peaks, key=lambda log_a: profile.height(log_a, at(log_a).w))
    a = (GREATEST if best == high else math.exp(best)) / profile.unit
    if not 0 < a < math.inf:
        raise ValueError("the slab's rate per unit of x is beyond float64: rescale x and se")
    return Estimate(a, at(best).w)
