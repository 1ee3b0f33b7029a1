"""The bins of the binned sampler, and random counts for them.

Nulls are binned by p-value. The smallest, about EXACT of them, are not binned at all. From there
a bin spans a factor exp(1/EXACT) in rank, down to where no useful threshold lies. Bins then widen,
and one last bin takes the values so far down that the score is linear in their β.

A null bin enters the score by its exact mean of β. That matters: the β of 1e100 nulls cancel to
a small part of their size, and any rounding of them would swamp the signals.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ebmt.arguments import real
from ebmt.fast import densities
from ebmt.fast.arrays import apply
from ebmt.fast.functions import m_tilde
from ebmt.fast.table import table
from ebmt.slabs import CAUCHY, Slab

EXACT = 512
SIGNAL_WIDTH = 1 / 512

_FINE = 32  # bins are fine down to this many nulls per expected discovery
_LINEAR = 1e22  # and the last one starts at this many
_WIDEST = 1 / 64  # in |z|, roughly

# NumPy's binomial loses accuracy for a probability near 1e-16, and overflows past 2^63.
_MULTINOMIAL_UP_TO = 1e10
_POISSON_UP_TO = 1e4


class NullBins(NamedTuple):
    """Bins between increasing p-values. Below edges[0] the nulls are drawn one by one."""

    edges: np.ndarray
    z: np.ndarray  # a fine bin's median, and a wider bin's least |z|

    @property
    def widths(self) -> np.ndarray:
        """Each bin's probability."""
        return np.diff(self.edges)


def z_of(p_values: np.ndarray) -> np.ndarray:
    """Return the |z| with these two-sided p-values."""
    from scipy.special import ndtri

    return np.abs(ndtri(0.5 * p_values))


@lru_cache(maxsize=8)
def null_bins(nulls: float, discoveries: float) -> NullBins:
    """Return the bins for this many nulls, when about `discoveries` are to be expected."""
    scale = max(_FINE * discoveries, EXACT)
    start, fine_end = (math.log(max(nulls / rank, 1)) for rank in (EXACT, scale))
    # In depth, −log p.
    depths = np.linspace(start, fine_end, math.ceil((start - fine_end) * EXACT) + 1).tolist()
    fine = len(depths) - 1
    while (depth := depths[-1]) > 0:
        growth = math.exp(fine_end - depth)
        step = min(growth / EXACT, _WIDEST * max(1, math.sqrt(2 * depth)))
        depths.append(0.0 if growth * _FINE > _LINEAR or depth < 1.5 * step else depth - step)
    edges = np.exp(-np.array(depths))
    # A bin has the rank of its last value. At a wide bin's median, that would raise BH's level.
    p_values = np.concatenate([0.5 * (edges[:fine] + edges[1 : fine + 1]), edges[fine + 1 :]])
    return NullBins(edges, z_of(p_values))


def _excess(edges: np.ndarray, slab: Slab) -> np.ndarray:
    """Return E₀[β; p-value below each edge] = 2(Ḡ − Φ̄)."""
    return 2 * np.exp(apply(densities.log_excess, table(slab), z_of(edges)))


@lru_cache(maxsize=16)
def null_poles(nulls: float, discoveries: float, slab: Slab) -> np.ndarray:
    """Return 1 over the mean of β in each of those bins."""
    bins = null_bins(nulls, discoveries)
    with np.errstate(divide="ignore"):
        return bins.widths / np.diff(_excess(bins.edges, slab))


def score_error(n: float, s: float, w: float, slab: Slab = CAUCHY) -> float:
    """The relative error that binning causes in the nulls' expected score, −(n − s)·m̃(w).

    It moves ŵ by about the same relative amount.

    Parameters
    ----------
    n, s : float
        The number of values, and of signals among them.
    w : float
        The weight at which the score is taken, such as w*.
    slab : Slab
        The slab.

    Examples
    --------
    >>> import ebmt
    >>> from ebmt.simulation import score_error
    >>> abs(score_error(1e100, 1e50, ebmt.w_star(1e100, 1e50))) < 1e-5
    True
    """
    w, s = real("w", w, "[1e-120, 1]"), real("s", s, "[0, 1e100]")
    nulls = real("n − s", real("n", n, "[1, 1e100]") - s, "[0, 1e100]")
    exact = float(m_tilde(w, slab))
    bins = null_bins(nulls, s)
    # The values that are not binned add no error. Far narrower bins stand in for them.
    # They reach far past the p-value w·m̃(w), near which w·β is 1.
    reach = min(40 + math.ceil(max(0, math.log(bins.edges[0] / EXACT / w) - math.log(exact))), 450)
    narrow = bins.edges[0] * np.exp(np.linspace(-reach, 0, reach * EXACT))
    narrow_poles = np.diff(narrow) / np.diff(_excess(narrow, slab))
    top = _excess(narrow[:1], slab)[0]
    total = math.fsum(bins.widths / (w + null_poles(nulls, s, slab)))
    total += math.fsum(np.diff(narrow) / (w + narrow_poles)) + top / (1 + w * top / narrow[0])
    return float(-total / exact - 1)


@lru_cache(maxsize=8)
def noise_bins(s: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the centres and probabilities of bins for the noise of s signals.

    The two outer bins take the rest of the tails: in all, fewer than 1e-10 values are expected.
    """
    from scipy.special import ndtr

    edges = np.arange(0, math.sqrt(2 * math.log(s) + 42), SIGNAL_WIDTH)
    half = -np.diff(ndtr(-edges), append=0.0)
    centres = edges + SIGNAL_WIDTH / 2
    return np.concatenate([-centres[::-1], centres]), np.concatenate([half[::-1], half])


def multinomial(
    rng: np.random.Generator, total: float, shares: np.ndarray, rows: int
) -> np.ndarray:
    """Return rows of multinomial counts, as floats, for any total.

    Past a total of 1e10, small counts are Poisson and the others normal, given the total.
    """
    counts = np.empty((rows, len(shares)))
    if total <= _MULTINOMIAL_UP_TO:
        order = np.argsort(shares, kind="stable")  # so that the share still left never cancels
        counts[:, order] = rng.multinomial(int(total), shares[order], rows)
        return counts
    means = total * shares
    small = means <= _POISSON_UP_TO
    counts[:, small] = rare = rng.poisson(means[small], (rows, np.count_nonzero(small)))
    large = means[~small]
    surplus = np.sqrt(large) * rng.standard_normal((rows, len(large)))
    over = surplus.sum(axis=1) + (rare - means[small]).sum(axis=1)
    counts[:, ~small] = np.rint(large + (surplus - np.outer(over, large / large.sum())))
    return counts
