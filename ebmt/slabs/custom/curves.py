"""The logarithm of a density or tail on all of x ≥ 0, as polynomials on panels.

The panels are in s = log(1 + x) and hold asinh of the value. In those terms a tail like a power and
a tail like exp(−x^b) are both nearly straight, so some fifty panels reach the largest float.
"""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import ArrayLike

from ebmt.fast.table import CURVE_TERMS, MOST_PANELS

_NODES = chebyshev.chebpts2(CURVE_TERMS)  # they include the ends, so no corner hides there
_TO_CHEBYSHEV = np.linalg.inv(chebyshev.chebvander(_NODES, CURVE_TERMS - 1))

TOO_ROUGH = "log_density has too many corners or oscillations to tabulate"

# The first cuts. They are close up to x = 400, so that a narrow bump is seen.
_FIRST_CUTS = np.r_[np.arange(0, 6, 0.5), 6 * 2.0 ** np.arange(8)]
_EXACT = 2e-15  # a panel's last terms, relative to its values
_NOISY = 2e-13  # the same, where halving it no longer gains much: at a corner, or in rounding noise
_NARROWEST = 1e-14  # relative to its end; a jump stops here
_LAST_DETAIL = 36  # beyond this s, floats are further apart than such a panel is wide


class Curve(NamedTuple):
    """Panel j runs from edges[j] to edges[j + 1] in s. Beyond the last, the value is −inf."""

    edges: np.ndarray
    coefficients: np.ndarray  # Chebyshev's, a row for each panel

    @property
    def end(self) -> float:
        return float(self.edges[-1])

    @property
    def details(self) -> np.ndarray:
        """The x that end the panels too narrow for a quadrature on the noise's scale to find."""
        x = np.expm1(self.edges[self.edges < _LAST_DETAIL])
        narrow = np.diff(x) < 0.25
        return x[np.r_[narrow, False] | np.r_[False, narrow]]

    def _panels(self, s: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each point's panel, its place there in [−1, 1], and half that panel's width."""
        j = np.clip(np.searchsorted(self.edges, s, "right") - 1, 0, len(self.coefficients) - 1)
        half = (self.edges[j + 1] - self.edges[j]) / 2
        return j, np.clip((s - self.edges[j]) / half - 1, -1, 1), half

    def __call__(self, s: ArrayLike) -> Any:
        s = np.asarray(s, float)
        j, place, _ = self._panels(s)
        values = np.sinh(chebyshev.chebval(place, self.coefficients.T[:, j], tensor=False))
        return np.where(s > self.end, -np.inf, values)[()]

    def rise(self, s: ArrayLike) -> Any:
        """Return the derivative in s."""
        j, place, half = self._panels(np.asarray(s, float))
        derived = chebyshev.chebder(self.coefficients.T)[:, j]
        return chebyshev.chebval(place, derived, tensor=False) / half * np.hypot(1, self(s))

    def digest(self) -> str:
        return hashlib.sha256(self.edges.tobytes() + self.coefficients.tobytes()).hexdigest()[:12]


def fit_curve(f: Callable[[np.ndarray], np.ndarray], end: float) -> Curve:
    """Return the curve of f(s) on [0, end], halving each panel until its polynomial is exact."""
    cuts = np.r_[_FIRST_CUTS[end > _FIRST_CUTS], end]
    low, high, before = cuts[:-1], cuts[1:], np.full(len(cuts) - 1, np.inf)
    starts: list[float] = []
    rows: list[np.ndarray] = []
    while len(low):
        if len(starts) + len(low) > MOST_PANELS // 2:
            raise ValueError(f"{TOO_ROUGH}, near x = {np.expm1(min(np.median(low), 700)):.3g}")
        s = np.minimum(low[:, None] + (high - low)[:, None] * (1 + _NODES) / 2, high[:, None])
        values = np.arcsinh(f(s.ravel())).reshape(s.shape)
        coefficients = (values - values[:, :1]) @ _TO_CHEBYSHEV.T
        coefficients[:, 0] += values[:, 0]
        error = abs(coefficients[:, -2:]).sum(axis=1) / np.maximum(abs(values).min(axis=1), 2)
        done = (error < _EXACT) | ((error < _NOISY) & (8 * error > before))
        done |= high - low < _NARROWEST * np.maximum(high, _NARROWEST)
        starts += list(low[done])
        rows += list(coefficients[done])
        low, high, before = low[~done], high[~done], np.tile(error[~done], 2)
        middle = (low + high) / 2
        low, high = np.r_[low, middle], np.r_[middle, high]
    order = np.argsort(starts)
    return Curve(np.r_[np.array(starts)[order], end], np.array(rows)[order])
