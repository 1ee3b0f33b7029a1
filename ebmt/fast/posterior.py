"""The posterior of θ, on arrays."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ebmt.fast import conditional
from ebmt.fast.arrays import apply
from ebmt.fast.cells import Cells
from ebmt.fast.densities import log_g, log_ratio, slope
from ebmt.fast.jit import kernel
from ebmt.fast.normal import log_phi
from ebmt.fast.panels import along_x
from ebmt.fast.quantile import kernels
from ebmt.fast.table import Table, table
from ebmt.slabs import Slab


@kernel
def mean(p: Table, x: float, w: float) -> float:
    """Return E(θ | x) = (1 − ℓ)·(log g/φ)′(x)."""
    if w == 0:
        return 0.0
    return slope(p, x) * w / (w + (1 - w) * math.exp(-log_ratio(p, x)))


@kernel
def _log_marginal(p: Table, x: float, w: float) -> float:
    if abs(x) == math.inf:
        return math.log(w)
    return np.logaddexp(math.log1p(-w) + log_phi(x), math.log(w) + log_g(p, x))


def log_marginal(x: ArrayLike, w: ArrayLike, slab: Slab) -> Any:
    """Return log((1 − w)φ + wg), or log w at an infinite x."""
    return along_x(_log_marginal, table(slab), x, w)


def posterior_mean(x: ArrayLike, w: ArrayLike, slab: Slab) -> Any:
    """Broadcast `mean`."""
    return along_x(mean, table(slab), x, w)


def posterior_quantile(x: ArrayLike, w: ArrayLike, prob: ArrayLike, slab: Slab) -> Any:
    """Broadcast `quantile.quantile`."""
    return along_x(kernels(slab.folder).quantile, table(slab), x, w, prob)


def posterior_cdf(x: ArrayLike, w: ArrayLike, c: ArrayLike, slab: Slab) -> Any:
    """Broadcast `quantile.cdf`."""
    return along_x(kernels(slab.folder).cdf, table(slab), x, w, c)


def slab_sd(p: Table, x: np.ndarray, scale: np.ndarray | float) -> np.ndarray:
    """Return the standard deviation given θ ≠ 0, at flat x, for the slab γ(scale·θ)."""
    return Cells(abs(x), np.log(scale)).interpolated(
        lambda x, log_scale: apply(conditional.sd, p, x, np.exp(log_scale), grain=100)
    )
