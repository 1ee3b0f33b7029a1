"""The half of a fit that tests: values, rejections and thresholds."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from ebmt.fast import shares
from ebmt.fast.functions import log_l_value, log_q_value
from ebmt.fitting import decisions, diagnostics, rules
from ebmt.fitting.fitted import Fitted
from ebmt.fitting.scan import reaching


class Discoveries(Fitted):
    """Which means are not 0."""

    @property
    def l_values(self) -> Any:
        """The ℓ-values, or local false discovery rates, P(θ = 0) given the observation."""
        return self._lazy("l_values", lambda: self._share(shares.fill_l_values))

    @property
    def q_values(self) -> Any:
        """The q-values, P(θ = 0) given that ``|z|`` is at least as large as observed."""
        return self._lazy("q_values", lambda: self._share(shares.fill_q_values))

    @property
    def m_values(self) -> Any:
        """The m-values, the smaller of the posterior probabilities of θ ≥ 0 and of θ ≤ 0."""
        return self._lazy("m_values", lambda: self._share(shares.fill_m_values))

    @property
    def lfsr(self) -> Any:
        """The local false sign rates, the chances that θ lacks the sign of x. As `m_values`."""
        return self._lazy("m_values", lambda: self._share(shares.fill_m_values), "lfsr")

    @property
    def log_l_values(self) -> Any:
        """The logarithms of the ℓ-values. They still rank the hits whose ℓ-value is 0."""
        return self._lazy("log_l_values", lambda: self._each(log_l_value))

    @property
    def log_q_values(self) -> Any:
        """The logarithms of the q-values. They still rank the hits whose q-value is 0."""
        return self._lazy("log_q_values", lambda: self._each(log_q_value))

    def reject(self, level: float, method: str = "guarded") -> Any:
        """Which null hypotheses θ = 0 a procedure rejects: the discoveries.

        Parameters
        ----------
        level : float
            The target false discovery rate, in (0, 1); for MCI, in (0, 1/2).
        method : str
            One of these, in any letter case:

            ``"guarded"``
                EBayesq, cut back to what Storey's adaptive BH supports. Under independent noise
                its FDR is at most the level, however many signals there are.
            ``"EBayesL"``, ``"EBayesq"``
                An ℓ-value, or a q-value, of at most the level.
            ``"EBayesq.0"``, ``"EBayesq.hybrid"``
                EBayesq if ŵ is above the paper's ω_n. If not, nothing, or Bonferroni.
            ``"MCI"``
                An m-value below the level: the credible interval excludes 0.
            ``"SC"``
                Sun and Cai's rule: the most ℓ-values whose mean is at most the level.
            ``"BH"``
                Benjamini and Hochberg's rule on two-sided p-values. It ignores the prior.

        Returns
        -------
        array_like of bool
            A new array in the form of the input. Equal ``|z|`` get equal decisions, and a value
            that was left out is never rejected.

        Warns
        -----
        DenseWarning
            If the method is one of the paper's, which assume sparsity, and ŵ is above 0.4.

        Examples
        --------
        >>> import ebmt
        >>> ebmt.fit([-0.3, 0.1, 0.8, -1.2, 0.5, 6]).reject(0.05)
        array([False, False, False, False, False,  True])
        """
        index, level = self._procedure(level, method)
        decision = self._decide(index, level)
        return self._layout.wrap(reaching(self._data.z, decision.rejected), "reject")

    def threshold(self, level: float, method: str = "guarded") -> float:
        """The cut-off on ``|z|``: `reject` is ``abs(fit.z) >= threshold``, for the same arguments.

        It is the procedure's own boundary, which need not be an observed value. For SC it is the
        smallest rejected ``|z|``. It is inf if the procedure can reject nothing, or NaN if some
        ``|z|`` is then infinite too.

        Examples
        --------
        >>> import ebmt
        >>> fit = ebmt.fit(ebmt.datasets.nci60()["z"])
        >>> print(f"{fit.threshold(0.05, 'EBayesq'):.3f}")
        3.603
        """
        return self._threshold(*self._procedure(level, method))

    def _procedure(self, level: Any, method: Any) -> tuple[int, float]:
        """Check the arguments of a public method, and warn its caller about dense data."""
        index, level = decisions.procedure(level, method)
        if index not in (rules.GUARDED, rules.BH) and diagnostics.is_dense(self._w, self._w_min):
            message = diagnostics.too_dense(rules.METHODS[index], self._w)
            warnings.warn(message, diagnostics.DenseWarning, stacklevel=3)
        return index, level

    def _decide(self, method: int, level: float) -> decisions.Decision:
        return decisions.decide(self._table, self._data, self._w, method, level)

    def _threshold(
        self, method: int, level: float, made: decisions.Decision | None = None
    ) -> float:
        made = made or self._decide(method, level)
        return decisions.threshold(self._table, self._data, self._w, method, level, made)

    def _share(self, fill: Callable[..., None]) -> np.ndarray:
        return shares.at_one_weight(fill, self._table, self._data.z, self._w)
