"""The posterior mean and quantiles of θ, on arrays."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ebmt.fast.arrays import apply
from ebmt.fast.densities import log_ratio, slope
from ebmt.fast.jit import kernel
from ebmt.fast.quantile import quantile
from ebmt.fast.quantile_panels import at_one_weight
from ebmt.fast.table import Table, table
from ebmt.slabs import Slab

_TABLE_COST = 2000  # in quantiles that are not 0; one that is costs 0.04 of that


@kernel
def mean(p: Table, x: float, w: float) -> float:
    """Return E(θ | x) = (1 − ℓ)·(log g/φ)′(x)."""
    if w == 0:
        return 0.0
    return slope(p, x) * w / (w + (1 - w) * math.exp(-log_ratio(p, x)))


def posterior_mean(x: ArrayLike, w: ArrayLike, slab: Slab) -> Any:
    """Broadcast `mean`."""
    return apply(mean, table(slab), x, w)


def posterior_quantile(x: ArrayLike, w: ArrayLike, prob: ArrayLike, slab: Slab) -> Any:
    """Broadcast `quantile`."""
    if isinstance(w, float) and isinstance(prob, float) and np.size(x) * max(w, 0.04) > _TABLE_COST:
        return at_one_weight(table(slab), np.asarray(x), w, prob)
    return apply(quantile, table(slab), x, w, prob)


def posterior_median(x: ArrayLike, w: ArrayLike, slab: Slab) -> Any:
    """Broadcast `quantile` at 1/2."""
    return posterior_quantile(x, w, 0.5, slab)
