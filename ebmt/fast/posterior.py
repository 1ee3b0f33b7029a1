"""The posterior mean and quantiles of θ, on arrays."""

import math
from typing import Any

from numpy.typing import ArrayLike

from ebmt.fast.densities import log_ratio, slope
from ebmt.fast.jit import kernel
from ebmt.fast.panels import along_x
from ebmt.fast.quantile import quantile
from ebmt.fast.table import Table, table
from ebmt.slabs import Slab


@kernel
def mean(p: Table, x: float, w: float) -> float:
    """Return E(θ | x) = (1 − ℓ)·(log g/φ)′(x)."""
    if w == 0:
        return 0.0
    return slope(p, x) * w / (w + (1 - w) * math.exp(-log_ratio(p, x)))


def posterior_mean(x: ArrayLike, w: ArrayLike, slab: Slab) -> Any:
    """Broadcast `mean`."""
    return along_x(mean, table(slab), x, w)


def posterior_quantile(x: ArrayLike, w: ArrayLike, prob: ArrayLike, slab: Slab) -> Any:
    """Broadcast `quantile`."""
    return along_x(quantile, table(slab), x, w, prob)


def posterior_median(x: ArrayLike, w: ArrayLike, slab: Slab) -> Any:
    """Broadcast `quantile` at 1/2."""
    return posterior_quantile(x, w, 0.5, slab)
