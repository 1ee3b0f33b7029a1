"""What all rules share for one θ and slab: where ŵ lies, and the rates of a fixed cut."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ebmt.fast.normal import Phi_bar
from ebmt.fast.table import Table
from ebmt.rates.groups import NULLS, Groups
from ebmt.rates.inversion import BLURS, blur_at, contour, split
from ebmt.rates.proportions import FDP, FNP, cut_at, totals
from ebmt.rates.terms import Score, law_of, score_at, variance

ABOVE, BELOW = 1.0, -1.0  # where ŵ lies beside a weight, as the sign of the score there
SHARPNESS = tuple(8.0 * 3**k for k in range(7))  # tried in turn; see `inversion.blur_at`

_AIM_AT_ONE_WEIGHT = 4e-6
_FIXED_CUT_ERROR = 2e-7  # of the rule in u, as a share of the FDR
_MEAN_ERROR = 1e-13  # of E T, as a share of the pull

# The steps in log w: first a multiple of the spread of log ŵ, then doubling.
_SPREADS, _LEAST_STEP, _LARGEST_STEP = 7.0, 1e-9, 2.5


class Part(NamedTuple):
    """A term of the FDR and the FNR, with its error. Both are arrays over FDP and FNP."""

    value: np.ndarray
    error: np.ndarray


def unreachable(cause: str) -> RuntimeError:
    """Return the error for a setting where the quadrature does not converge."""
    return RuntimeError(f"the quadrature cannot converge here: {cause}. Try ebmt.simulate.")


def blur_error(values: np.ndarray) -> np.ndarray:
    """Return the error of the sharpest blur, from its distance to the others.

    An error in proportion to the blur is twice that distance. One that oscillates may be more.
    """
    return 4 * abs(values[1:] - values[0]).max(axis=0)


def require_clear_sign(score: Score) -> None:
    """Refuse a weight so close to ŵ that the rounding of E T would move P(T > 0)."""
    spread, rounding = math.sqrt(score.pull), _MEAN_ERROR * score.pull
    if rounding > _AIM_AT_ONE_WEIGHT * spread and abs(score.mean) < 40 * spread + rounding:
        raise unreachable(f"rounding decides whether ŵ is above {math.exp(score.log_w):.6g}")


@dataclass(frozen=True, eq=False)
class Problem:
    """A vector θ under a slab."""

    p: Table
    groups: Groups

    @cached_property
    def n(self) -> float:
        return float(self.groups.counts.sum())

    def score(self, log_w: float) -> Score:
        return score_at(self.p, self.groups, log_w)

    @cached_property
    def balance(self) -> float:
        """The log w in [1/n, 1] where the score's mean is closest to 0."""
        from scipy.optimize import brentq

        def excess(log_w: float) -> float:
            score = self.score(log_w)
            return math.asinh(score.mean / score.pull)

        low = -math.log(self.n)
        if excess(low) <= 0:
            return low
        return 0.0 if excess(0.0) >= 0 else brentq(excess, low, 0.0, xtol=1e-13)

    def at_cut(self, cut: float) -> Part:
        """Return the rates of a fixed cut. The FNR keeps its digits however small it is."""
        counts, means = self.groups
        fdr = totals(counts, cut_at(counts, means, cut, False))[FDP]
        missed = [Phi_bar(mean - cut) - Phi_bar(mean + cut) for mean in means[NULLS + 1 :]]
        fnr = np.average(missed, weights=counts[NULLS + 1 :]) if missed else 0.0
        return Part(np.array([fdr, fnr]), _FIXED_CUT_ERROR * np.array([fdr, fnr]))

    def at_cut_below(self, cut: float, log_w: float) -> Part:
        """Return the means of a fixed cut's proportions on the event ŵ ≤ w."""
        score = self.score(log_w)
        require_clear_sign(score)
        for sharpness in SHARPNESS:
            values, doubt, _ = split(self.p, score, cut, False, sharpness, BELOW)
            error = blur_error(values[:, : FNP + 1])
            if not error.max() > _AIM_AT_ONE_WEIGHT:
                break
        return Part(values[0, : FNP + 1], error + doubt)

    def steps(self, start: float, end: float, sign: float) -> Iterator[tuple[float, float]]:
        """Yield log w from start to end, each with a bound on the chance that ŵ lies beyond."""
        log_w, step = start, 0.0
        while sign * (end - log_w) > 0:
            score = self.score(log_w)
            blur = blur_at(score, 1.0, SHARPNESS[0])
            law = law_of(self.p, score, math.inf, blur)
            if not len(law.y):
                raise unreachable("the slab is too steep for means this large")
            yield log_w, math.exp(contour(score, law, 0.0, False, blur, sign).log_bound)
            spread = math.sqrt(variance(score, law) + (BLURS[-1] * blur) ** 2) / score.pull
            step = min(2 * step or max(_SPREADS * spread, _LEAST_STEP), _LARGEST_STEP)
            log_w += sign * step
        yield end, 0.0
