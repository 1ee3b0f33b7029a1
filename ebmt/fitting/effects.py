"""The half of a fit that estimates: the posterior of each mean, and the likelihood."""

import math
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ebmt.arguments import real
from ebmt.fast.posterior import slab_sd
from ebmt.fitting.fitted import Fitted
from ebmt.fitting.inputs import read_beside
from ebmt.fitting.priors import OneSlab, OwnSlabs
from ebmt.fitting.student_noise import Column, StudentNoise

_GREATEST = 1e300  # a bound on the scale of z that acts as an infinite one, and cannot overflow


class Effects(Fitted):
    """How large the means are. The work is on the rows that were fitted, in standard errors."""

    @property
    def posterior_mean(self) -> Any:
        """The posterior means of θ, in the units of x.

        Student's noise has no mean for ``df`` ≤ 1. Those values get NaN; use `posterior_median`.
        """
        return self._lazy("posterior_mean", lambda: self._in_units(self._mean()))

    @property
    def posterior_sd(self) -> Any:
        """The posterior standard deviations of θ, in the units of x. They are inf for ``df`` ≤ 2.

        Examples
        --------
        >>> import ebmt
        >>> ebmt.fit([-0.3, 0.1, 0.8, -1.2, 0.5, 6]).posterior_sd.round(2)
        array([0.36, 0.35, 0.44, 0.56, 0.38, 1.03])
        """
        return self._lazy("posterior_sd", lambda: self._in_units(self._sd()))

    @property
    def posterior_median(self) -> Any:
        """The posterior medians of θ, in the units of x. Most are exactly 0."""
        return self._lazy("posterior_median", lambda: self._in_units(self._quantile(0.5)))

    def posterior_quantile(self, p: float) -> Any:
        """The posterior quantiles of θ, in the units of x.

        Parameters
        ----------
        p : float
            The probability, in (0, 1). Use 0.025 and 0.975 for a 95% credible interval.

        Examples
        --------
        >>> import ebmt
        >>> fit = ebmt.fit([-0.3, 0.1, 0.8, -1.2, 0.5, 6])
        >>> low, high = fit.posterior_quantile(0.025), fit.posterior_quantile(0.975)
        >>> print(f"{low[-1]:.2f} {high[-1]:.2f}")
        3.64 7.67
        """
        values = self._in_units(self._quantile(real("p", p, "(0, 1)")))
        return self._layout.wrap(values, "posterior_quantile")

    def posterior_cdf(self, c: ArrayLike) -> Any:
        """The posterior probabilities of θ ≤ c. At c = 0 they include the ℓ-value.

        Parameters
        ----------
        c : float or array_like
            In the units of x: one number, or one per value, given like ``se``.

        Examples
        --------
        The chance that the last effect is above 4:

        >>> import ebmt
        >>> fit = ebmt.fit([-0.3, 0.1, 0.8, -1.2, 0.5, 6])
        >>> print(f"{1 - fit.posterior_cdf(4)[-1]:.3f}")
        0.947
        """
        given = read_beside("x", "c", c, copy(self._layout)).astype(float)
        bound = self._rows(given if given.ndim else float(given))
        if np.isnan(bound).any():
            raise ValueError("c must not be missing (NaN) where x has a value")
        posterior, noise = self._posterior(), self._noise()
        with np.errstate(over="ignore"):
            errors = bound / self._rows(self._se)
            on_z = noise.on_z(posterior.z, errors) if noise else errors
        # A bound must stay on its side of the spike, even if it underflows.
        on_z = np.sign(bound) * np.clip(abs(on_z), math.ulp(0.0), _GREATEST)
        values = posterior.cdf(on_z)
        values[bound == math.inf], values[bound == -math.inf] = 1, 0
        return self._layout.wrap(self._all_rows(values), "posterior_cdf")

    @property
    def log_likelihood(self) -> float:
        """The log density of all the x, under the fitted prior and null.

        Fits of the same x, ``se`` and ``df`` can be compared by it, whatever their ``slab``,
        ``prior_on`` and ``null``: the greater, the better. An infinite x has no density, and
        counts as the probability w of the slab. For p-values it is the density of `z`.

        Examples
        --------
        >>> import ebmt
        >>> z = ebmt.datasets.nci60()["z"]
        >>> ebmt.fit(z, slab=ebmt.Laplace("estimate")).log_likelihood > ebmt.fit(z).log_likelihood
        True
        """
        posterior, noise = self._posterior(), self._noise()
        terms = posterior.log_marginal()
        if noise:
            terms += noise.log_jacobian(posterior.z)
        log_unit = np.log(self._rows(self._se))
        return float(np.sum(terms - log_unit * np.isfinite(posterior.z)))

    def _rows(self, column: Any) -> Any:
        """Return the part of a flat array that was fitted, or one number as it is."""
        whole = self.n == len(self._data.z) or not isinstance(column, np.ndarray)
        return column if whole else column[~np.isnan(self._data.z)]

    def _all_rows(self, values: np.ndarray) -> np.ndarray:
        if self.n == len(self._data.z):
            return values
        out = np.full(len(self._data.z), np.nan)
        out[~np.isnan(self._data.z)] = values
        return out

    def _in_units(self, values: np.ndarray) -> np.ndarray:
        se: Column = self._rows(self._se)
        if np.ndim(se) or se != 1:
            values *= se
        return self._all_rows(values)

    def _posterior(self) -> OneSlab | OwnSlabs:
        z, own = self._rows(self._data.z), self._own_slabs
        return (
            replace(own, z=z, scale=self._rows(own.scale))
            if own
            else OneSlab(z, self._w, self._slab)
        )

    def _noise(self) -> StudentNoise | None:
        """Return the noise, unless it is normal."""
        if self._df is None or np.all(self._rows(self._df) == math.inf):
            return None
        return StudentNoise(self._rows(self._t), self._rows(self._df))

    def _quantile(self, prob: float) -> np.ndarray:
        posterior, noise = self._posterior(), self._noise()
        on_z = posterior.quantile(prob)
        return noise.effect(posterior.z, on_z) if noise else on_z

    def _mean(self) -> np.ndarray:
        posterior, noise = self._posterior(), self._noise()
        if not noise or self._w == 0:
            return posterior.mean(self._w)
        given_slab = noise.slab_mean(posterior.table, posterior.z, posterior.scale)
        return -np.expm1(posterior.log_null()) * given_slab

    @np.errstate(invalid="ignore")
    def _sd(self) -> np.ndarray:
        if self._w == 0:
            return np.zeros(self.n)
        posterior, noise = self._posterior(), self._noise()
        slabs = posterior.table, posterior.z, posterior.scale
        if noise:
            mean, sd = noise.slab_mean(*slabs), noise.slab_sd(*slabs)
        else:
            mean, sd = posterior.mean(1.0), slab_sd(*slabs)
        # The variance is (1 − ℓ)(sd² + ℓ·mean²).
        log_null = posterior.log_null()
        between = np.where(log_null > -math.inf, np.exp(log_null / 2) * mean, 0.0)
        out = np.sqrt(-np.expm1(log_null)) * np.hypot(sd, between)
        return np.where(noise.has_moment(2), out, math.inf) if noise else out
