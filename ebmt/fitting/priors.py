"""Which prior a fit has, and its posterior on the scale of z."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ebmt.fast import posterior
from ebmt.fast.functions import log_l_value
from ebmt.fast.table import Table, table
from ebmt.fitting import rate
from ebmt.fitting.scan import Scan, estimate_weight
from ebmt.slabs import CAUCHY, Laplace, Slab, require_slab
from ebmt.slabs.laplace import rates

_LOG_VALUES = {"l": rates.log_l_value, "q": rates.log_q_value, "m": rates.log_m_value}
_DRAWN = 200  # slabs that stand for all in a picture


@dataclass(frozen=True)
class OneSlab:
    """The posterior of each z under one slab. No z is NaN."""

    z: np.ndarray
    w: float
    slab: Slab
    scale = 1.0

    @property
    def table(self) -> Table:
        """With `scale`, the slab of each value: its density is proportional to γ(scale·θ)."""
        return table(self.slab)

    def log_marginal(self) -> np.ndarray:
        """Return the log density of each z."""
        return posterior.log_marginal(self.z, self.w, self.slab)

    def log_null(self) -> np.ndarray:
        """Return log ℓ."""
        return np.asarray(log_l_value(self.z, self.w, self.slab))

    def mean(self, w: float) -> np.ndarray:
        """Return the posterior means at this weight. At 1 they are those given θ ≠ 0."""
        return posterior.posterior_mean(self.z, w, self.slab)

    def quantile(self, prob: float) -> np.ndarray:
        """Return the posterior quantiles."""
        return posterior.posterior_quantile(self.z, self.w, prob, self.slab)

    def cdf(self, c: np.ndarray | float) -> np.ndarray:
        """Return Π(θ ≤ c | z), for finite c."""
        return posterior.posterior_cdf(self.z, self.w, c, self.slab)


@dataclass(frozen=True)
class OwnSlabs:
    """As `OneSlab`, with a Laplace slab of its own for each z. A missing z gives NaN."""

    z: np.ndarray
    w: float
    scale: np.ndarray  # the rates

    @property
    def table(self) -> Table:
        return table(Laplace(1))

    def log_marginal(self) -> np.ndarray:
        return rates.each(rates.log_marginal, self.z, self.w, self.scale)

    def log_null(self) -> np.ndarray:
        return self.log_values("l")

    def mean(self, w: float) -> np.ndarray:
        return rates.each(rates.mean, self.z, w, self.scale)

    def quantile(self, prob: float) -> np.ndarray:
        return rates.each(rates.quantile, self.z, self.w, self.scale, prob)

    def cdf(self, c: np.ndarray | float) -> np.ndarray:
        return rates.each(rates.cdf, self.z, self.w, self.scale, c)

    def log_values(self, kind: str) -> np.ndarray:
        """Return the logarithms of the "l", "q" or "m" values."""
        logs = rates.each(_LOG_VALUES[kind], self.z, self.w, self.scale)
        logs[np.isnan(self.z)] = np.nan
        return logs

    def values(self, kind: str) -> np.ndarray:
        """Return the "l", "q" or "m" values."""
        return np.exp(self.log_values(kind))

    def mean_G_bar(self, x: float) -> float:
        """Return Ḡ(x) for x ≥ 0, averaged over the slabs."""
        return float(rates.each(rates.G_bar, x, 1.0, self.scale[~np.isnan(self.z)]).mean())

    def mean_density(self, grid: np.ndarray) -> np.ndarray:
        """Return g on a flat grid, averaged over the slabs closely enough for a picture."""
        some = np.quantile(self.scale[~np.isnan(self.z)], (np.arange(_DRAWN) + 0.5) / _DRAWN)
        logs = rates.each(rates.log_marginal, np.repeat(grid, _DRAWN), 1, np.tile(some, len(grid)))
        return np.exp(logs).reshape(-1, _DRAWN).mean(axis=1)


class Prior(NamedTuple):
    """A fitted prior."""

    slab: Slab  # on z; or, with `own_slabs`, on the effects in the units of x
    w: float
    table: Table | None  # None with `own_slabs`
    slab_is_fixed: bool  # whether one slab on z was chosen before the data were seen
    own_slabs: OwnSlabs | None


def _is_open(slab: Slab) -> bool:
    return isinstance(slab, Laplace) and slab.is_open


def choose(slab: Any, prior_on: str) -> Slab:
    """Check a fit's `slab`, and return it. None stands for the default."""
    if prior_on == "z":
        slab = CAUCHY if slab is None else require_slab(slab)
        if not _is_open(slab):
            table(slab)
        return slab
    if slab is None:
        return Laplace("estimate")
    if not isinstance(require_slab(slab), Laplace):
        raise ValueError(
            f'prior_on="x" needs a slab with a scale in the units of x, and the {slab} slab has '
            'none. Leave out slab, which then is ebmt.Laplace("estimate")'
        )
    return slab


def estimate(
    data: Scan, se: np.ndarray | float, slab: Any, prior_on: str, w: float | None, w_min: Any
) -> Prior:
    """Fit what is open in a prior that `choose` has passed. x is z·se, and w is None or fixed."""
    on_x = prior_on == "x"
    is_open = _is_open(slab)
    present = slice(None) if data.n == len(data.z) or not (is_open or on_x) else ~np.isnan(data.z)
    if is_open:
        errors = 1.0 if not on_x else se[present] if isinstance(se, np.ndarray) else se
        a, found = rate.estimate(data.z[present], errors, w, w_min)
        slab, w = Laplace(a), found if on_x else w
    if not on_x:
        p = table(slab)
        return Prior(
            slab, estimate_weight(p, data, w_min) if w is None else w, p, not is_open, None
        )
    scale = np.ones(len(data.z))
    scale[present] = rates.on_z(slab.a, np.broadcast_to(se, scale.shape)[present])
    if w is None:
        w = rate.weight(data.z[present], scale[present], w_min)
    return Prior(slab, w, None, False, OwnSlabs(data.z, w, scale))
