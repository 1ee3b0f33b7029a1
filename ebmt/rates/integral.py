"""The FDR and FNR of one rule, as an integral over its cut on |X|.

Let f(w) be the FDP or the FNP at a fixed weight. For any pivot w_p,

    f(ŵ) = f(w_p) + ∫_{w > w_p} 1{ŵ > w} df(w) − ∫_{w < w_p} 1{ŵ ≤ w} df(w).

Now ŵ > w says that the score T at w is positive, and f moves only when the cut meets a value. So
each integrand has a mean that `inversion.split` finds. The pivot is the zero of E T.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ebmt.fast.densities import log_ratio, log_tail_ratio, minus_ratio
from ebmt.fast.jit import kernel
from ebmt.fast.normal import softplus
from ebmt.fast.table import Table
from ebmt.fitting import rules
from ebmt.fitting.procedures import Procedure, Test
from ebmt.rates.inversion import BLURS, Split, split
from ebmt.rates.problem import ABOVE, BELOW, SHARPNESS, Part, Problem, blur_error, unreachable
from ebmt.rates.proportions import FNP
from ebmt.rates.terms import UNDERFLOW

TOLERANCE = 1e-4  # no result with a larger error is returned
_AIM = 4e-5  # the blur is sharpened until its effect is below this
_QUADRATURE = 2e-6  # the aim of each integral over the cut
_NEGLECTED = 1e-8  # the chance that ŵ lies beyond an end of the integral
_WIDEST = 4.0  # a stretch of cuts in which the quadrature cannot overlook a normal density
_LEAST_FNR = 1e-290  # that keeps its digits


class Rates(NamedTuple):
    """The two rates, and estimates of their absolute errors."""

    fdr: float
    fnr: float
    fdr_error: float
    fnr_error: float


@kernel
def log_weight_at(p: Table, test: int, level: float, cut: float) -> float:
    """Return the log w at which a test of the ℓ-, q- or m-value has this cut."""
    evidence = math.log(level) + (log_tail_ratio(p, cut) if test == Test.Q else log_ratio(p, cut))
    if test == Test.M:
        evidence += math.log1p(-min(minus_ratio(p, cut) * math.exp(-evidence), 1.0))
    return -softplus(evidence - math.log1p(-level))


def _with_stops(cuts: list[float], means: np.ndarray) -> list[float]:
    """Add the whole numbers near a mean to any wide stretch. A steep slab's cut leaps with w."""
    stops = np.unique(np.round(means)[:, None] + np.arange(-UNDERFLOW, UNDERFLOW + 1))
    wide = [(low, high) for low, high in pairwise(cuts) if high - low > _WIDEST]
    inside = [stops[(low < stops) & (stops < high)] for low, high in wide]
    return np.sort(np.concatenate([cuts, *inside])).tolist()


@dataclass(frozen=True, eq=False)
class _Rule:
    """A procedure at a level, on a problem."""

    problem: Problem
    procedure: Procedure
    level: float

    def cut(self, log_w: float) -> float:
        """Return the cut of the procedure's own test, whatever its fallback."""
        codes = replace(self.procedure, fallback=None).codes
        return rules.own_cut(self.problem.p, codes, self.level, math.exp(log_w), self.problem.n)

    def _cuts(
        self, pivot: float, end: float, sign: float, fnr: float
    ) -> tuple[list[float], np.ndarray]:
        """Return the cuts that divide one side of the pivot, and the error of stopping there."""
        # Above the pivot a value is missed less often. Below it, a tiny FNR may be far exceeded.
        scale = 1.0 if sign == ABOVE or not fnr else max(fnr, _LEAST_FNR)
        cuts = set()
        for log_w, chance in self.problem.steps(pivot, end, sign):
            cuts.add(self.cut(log_w))
            if chance <= _NEGLECTED * scale:
                break
        return _with_stops(sorted(cuts), self.problem.groups.means), chance * np.array(
            [1, fnr if sign == ABOVE else 1]
        )

    def around(self, pivot: float, lowest: float, fnr: float) -> Part:
        """Return what the weights on both sides of the pivot add. `fnr` is that at the pivot."""
        ends = {BELOW: lowest, ABOVE: 0.0}
        sides = {sign: self._cuts(pivot, end, sign, fnr) for sign, end in ends.items()}
        outer = {sides[BELOW][0][-1], sides[ABOVE][0][0]}
        if len(outer) == 1:  # the cut is the same for every likely ŵ
            return Part(np.zeros(2), sides[BELOW][1] + sides[ABOVE][1])
        # At the pivot the two sides' blurs cancel, so they are sharpened and judged together.
        for sharpness in SHARPNESS:
            values, errors = np.zeros((len(BLURS), 2)), np.zeros(2)
            for sign, (cuts, neglected) in sides.items():
                value, error = self._integrals(cuts, sign, sharpness, fnr)
                values, errors = values + sign * value, errors + error + neglected
            blurred = blur_error(values) + sum(self._end_error(cut, sharpness) for cut in outer)
            if not blurred.max() > _AIM:
                break
        return Part(values[0], errors + blurred)

    def _integrand(self, cut: float, sign: float, sharpness: float) -> Split:
        log_w = log_weight_at(self.problem.p, int(self.procedure.test), self.level, cut)
        found = split(self.problem.p, self.problem.score(log_w), cut, True, sharpness, sign)
        if math.isnan(found.values[0].sum()):
            raise unreachable("the score's law has too fine a structure")
        return found

    def _end_error(self, cut: float, sharpness: float) -> np.ndarray:
        """Return the blur's effect at an end of the integral, times its width as a cut.

        An end may slice through a blurred step. The three integrals can then agree by chance.
        """
        values = self._integrand(cut, ABOVE, sharpness).values[:, : FNP + 1]
        return blur_error(values) / (sharpness * max(cut, 1.0))

    def _integrals(
        self, cuts: list[float], sign: float, sharpness: float, fnr: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the integrals by blur and proportion, and the errors of the sharpest."""
        from scipy.integrate import quad

        if len(cuts) == 1:
            return np.zeros((len(BLURS), 2)), np.zeros(2)
        doubts = {}

        @cache  # the six integrals ask for mostly the same points
        def integrand(cut: float) -> np.ndarray:
            values, doubt, plain = self._integrand(cut, sign, sharpness)
            doubts[cut] = doubt * abs(plain[: FNP + 1])
            return values

        values, errors = np.empty((2, len(BLURS), 2))
        for place in np.ndindex(values.shape):
            values[place], errors[place], *_ = quad(
                lambda cut, place=place: integrand(cut)[place],
                cuts[0],
                cuts[-1],
                points=cuts[1:-1] or None,
                epsabs=_QUADRATURE * (min(1.0, 100 * fnr) if place[1] == FNP else 1.0),
                epsrel=_QUADRATURE,
                limit=len(cuts) + 60,
                full_output=True,  # so that it reports by its error, and does not warn
            )
        points = sorted(doubts)
        return values, errors[0] + np.trapezoid([doubts[cut] for cut in points], points, axis=0)

    def parts(self) -> Iterator[Part]:
        """Yield the terms of the formula."""
        problem = self.problem
        lowest, omega = -math.log(problem.n), rules.omega(problem.p, problem.n)
        if self.procedure.fallback is not None and omega * problem.n >= 1:
            other = rules.own_cut(problem.p, self.procedure.codes, self.level, 0.0, problem.n)
            if omega >= 1:
                yield problem.at_cut(other)
                return
            # The formula holds for max(ŵ, ω_n). Where ŵ ≤ ω_n, the fallback takes its place.
            lowest = math.log(omega)
            yield problem.at_cut_below(other, lowest)
            replaced = problem.at_cut_below(self.cut(lowest), lowest)
            yield Part(-replaced.value, replaced.error)
        pivot = max(problem.balance, lowest)
        yield (fixed := problem.at_cut(self.cut(pivot)))
        yield self.around(pivot, lowest, fixed.value[FNP])


def rates(problem: Problem, procedure: Procedure, level: float) -> Rates:
    """Return the rates of a thresholding procedure, or raise a RuntimeError."""
    value, error = np.sum(list(_Rule(problem, procedure, level).parts()), axis=0)
    if not error.max() <= TOLERANCE:
        raise unreachable(
            f"the error of {procedure.name} at level {level:g} stays at {error.max():.1g}"
        )
    return Rates(*value.clip(0, 1).tolist(), *error.tolist())
