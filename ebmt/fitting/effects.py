"""The half of a fit that estimates: the posterior of each mean."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ebmt.fast import posterior
from ebmt.fitting.fitted import Fitted
from ebmt.fitting.inputs import number


class Effects(Fitted):
    """How large the means are."""

    @property
    def posterior_mean(self) -> Any:
        """The posterior means of θ, in the units of x."""
        return self._lazy("posterior_mean", lambda: self._estimate(posterior.posterior_mean))

    @property
    def posterior_median(self) -> Any:
        """The posterior medians of θ, in the units of x. Most are exactly 0."""
        return self._lazy("posterior_median", lambda: self._estimate(posterior.posterior_median))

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
        prob = number(p)
        if not 0 < prob < 1:
            raise ValueError(f"p must be one number in (0, 1); got {p!r:.60}")
        values = self._estimate(lambda z, w, slab: posterior.posterior_quantile(z, w, prob, slab))
        return self._layout.wrap(values, "posterior_quantile")

    def _estimate(self, function: Callable[..., np.ndarray]) -> np.ndarray:
        values = self._each(function)
        if np.ndim(self._unit) or self._unit != 1:
            values *= self._unit
        return values
