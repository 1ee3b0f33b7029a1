"""The terms Y = w·β(X, w) of the score: their means, and their law as a quadrature rule.

Y is below 1. It rises with |X|, from about 0 to about 1 as log(w·g/φ) passes 0.
"""

import math
from typing import NamedTuple

import numpy as np

from ebmt.fast import moments
from ebmt.fast.densities import log_ratio, slope
from ebmt.fast.jit import inlined, kernel
from ebmt.fast.normal import Phi_bar, log_phi
from ebmt.fast.table import Table
from ebmt.rates.groups import NULLS, Groups

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)

# What one panel of eight nodes may span.
_WIDTH = 1.5  # in x
_RISE = 3.0  # in log(g/φ), where Y has poles π off the axis
_PHASE = 7.0  # in radians, at the highest frequency

_SATURATED = 30.0  # from this log(w·g/φ) on, Y is 1 to 13 digits
UNDERFLOW = 39.0  # φ is 0 in float64 from here on
_LOG_UNSEEN = math.log(1e-11)  # a panel that expects fewer values need not follow the phase
_MOST_PANELS = 20_000


class Score(NamedTuple):
    """The sum T = ΣY at one weight. ŵ is above that weight exactly when T > 0."""

    log_w: float
    counts: np.ndarray
    means: np.ndarray
    centres: np.ndarray  # E Y in each group
    mean: float  # E T
    pull: float  # n·w·m̃(w), which is −E T if there is no signal


class Law(NamedTuple):
    """A discrete stand-in for the law of Y. It is empty if it would take too many nodes."""

    y: np.ndarray
    mass: np.ndarray  # by group and node
    spared: int  # how many of the nodes lie below the cut


class Line(NamedTuple):
    """The z = tilt + iω at which a law must give E e^(zY)."""

    tilt: float
    frequency: float  # the highest ω
    log_sizes: np.ndarray  # log E e^(tilt·(Y − E Y)) by group, roughly


@kernel
def score_at(p: Table, groups: Groups, log_w: float) -> Score:
    """Return the score at a weight. Its means cancel over decades, so they come from m₁."""
    centres = np.empty(len(groups.means))
    mean = n = 0.0
    for k in range(len(centres)):
        factor, exponent = moments.m1(p, groups.means[k], log_w)
        centres[k] = factor * math.exp(exponent + log_w)
        mean += groups.counts[k] * centres[k]
        n += groups.counts[k]
    return Score(log_w, groups.counts, groups.means, centres, mean, -n * centres[NULLS])


@kernel
def term(p: Table, log_w: float, x: float) -> float:
    """Return Y at x."""
    log_r = log_ratio(p, x)
    slab = math.exp(min(log_w + log_r, 2 * _SATURATED))
    w = math.exp(log_w)
    excess = w * math.expm1(log_r) if log_r < 1 else slab - w
    return excess / ((1 - w if w < 0.5 else -math.expm1(log_w)) + slab)


@inlined
def density(x: float, mu: float) -> float:
    """Return the density of |X| at x, for a mean μ."""
    return math.exp(log_phi(x - mu)) * (1 + math.exp(-2 * mu * x) if mu * x < 18 else 1.0)


@kernel
def beyond(x: float, mu: float) -> float:
    """Return P(|X| ≥ x), for a mean μ."""
    return Phi_bar(x - mu) + Phi_bar(x + mu)


@kernel
def _is_seen(score: Score, line: Line, x: float, after: float, low: float, high: float) -> bool:
    """Whether some group, once tilted, may have a value in a panel where Y runs low to high."""
    for k in range(len(score.counts)):
        distance = max(x - score.means[k], score.means[k] - after, 0.0)
        gain = line.tilt * ((high if line.tilt > 0 else low) - score.centres[k]) - line.log_sizes[k]
        if math.log(score.counts[k]) + log_phi(distance) + gain > _LOG_UNSEEN:
            return True
    return False


@kernel
def _edges(p: Table, score: Score, cut: float, detail: float, line: Line) -> list[float]:
    """Return the panels' ends. The last is below 0 if there would be too many."""
    core = 2 + math.log1p(1 / detail)  # e^(zY) is nearly constant beyond ± this log(w·g/φ)
    last = score.means[-1] + UNDERFLOW
    x, edges = 0.0, [0.0]
    while x < last:
        height = score.log_w + log_ratio(p, x)
        if height > _SATURATED and not x < cut < math.inf:
            break
        if len(edges) > _MOST_PANELS:
            return [-1.0]
        steepest = slope(p, x + _WIDTH)
        step = min(_WIDTH, max(_RISE, 0.5 * (abs(height) - core)) / steepest)
        # The nulls that are rejected lie just beyond the cut, where φ falls steeply.
        step = min(step, max(2 * _RISE, 0.25 * abs(x * x - cut * cut)) / (x + _WIDTH))
        if line.frequency > 0:
            low, high = term(p, score.log_w, x), term(p, score.log_w, x + step)
            if _is_seen(score, line, x, x + step, low, high):
                # Y's derivative in log(g/φ) is this, and grows at most exponentially.
                speed = math.exp(min(height, _SATURATED)) * (1 - low) ** 2
                step = min(step, math.log1p(_PHASE / (line.frequency * speed)) / steepest)
        x = min(x + step, cut) if x < cut else x + step
        edges.append(x)
    return edges


@kernel
def law_on(p: Table, score: Score, cut: float, detail: float, line: Line) -> Law:
    """Return a rule for E e^(zY) on either side of a cut on |X|.

    It serves for z on the line, and for a real z up to 1/`detail`.
    """
    edges = _edges(p, score, cut, detail, line)
    size = (len(edges) - 1) * len(_NODES) + (edges[-1] > 0)
    y, mass = np.empty(size), np.empty((len(score.means), size))
    spared = 0
    for j in range(size - 1):
        panel, node = divmod(j, len(_NODES))
        half = 0.5 * (edges[panel + 1] - edges[panel])
        x = edges[panel] + half * (1 + _NODES[node])
        y[j] = term(p, score.log_w, x)
        spared += x < cut
        for k in range(len(score.means)):
            mass[k, j] = half * _WEIGHTS[node] * density(x, score.means[k])
    if size:  # one node stands for all that lies beyond the panels
        y[-1] = term(p, score.log_w, edges[-1])
        spared += edges[-1] < cut
        for k in range(len(score.means)):
            mass[k, -1] = beyond(edges[-1], score.means[k])
    return Law(y, mass, spared)


@kernel
def law_of(p: Table, score: Score, cut: float, detail: float) -> Law:
    """Return the rule for a real z alone."""
    return law_on(p, score, cut, detail, Line(0.0, 0.0, score.centres))


@kernel
def variance(score: Score, law: Law) -> float:
    """Return the variance of T."""
    total = 0.0
    for k in range(len(score.counts)):
        for j in range(len(law.y)):
            total += score.counts[k] * law.mass[k, j] * (law.y[j] - score.centres[k]) ** 2
    return total
