"""The half of a fit that tests: values, rejections and thresholds."""

import math
import warnings
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ebmt.fast import shares
from ebmt.fast.functions import log_l_value
from ebmt.fast.table import Table, table
from ebmt.fitting import adjusted, decisions, diagnostics
from ebmt.fitting.fitted import Fitted
from ebmt.fitting.procedures import DEFAULT, PROCEDURES, Procedure, procedure
from ebmt.fitting.scan import estimate_weight, reaching
from ebmt.slabs import CAUCHY


class Outcome(NamedTuple):
    """How many values a procedure rejects, and its cut-off on |z|."""

    k: int
    threshold: float  # NaN if there is no common one


class _Basis(NamedTuple):
    """One prior for all the z-scores."""

    table: Table
    w: float


class Discoveries(Fitted):
    """Which means are not 0."""

    @property
    def l_values(self) -> Any:
        """The ℓ-values, or local false discovery rates, P(θ = 0) given the observation.

        They trust the fitted prior, and come with a :class:`DenseWarning` if ŵ is above 0.4.
        """
        self._warn_if_dense("l-values")
        return self._l_values()

    @property
    def q_values(self) -> Any:
        """The default procedure's q-values, so that ``q_values <= t`` is ``reject(t)``.

        They are ``adjusted()``. The paper's q-values are ``adjusted("EBayesq")``.
        """
        return self._adjusted(DEFAULT)

    @property
    def m_values(self) -> Any:
        """The m-values, the smaller of the posterior probabilities of θ ≥ 0 and of θ ≤ 0."""
        return self._lazy("m_values", lambda: self._values("m"))

    @property
    def lfsr(self) -> Any:
        """The local false sign rates, the chances that θ lacks the sign of x. As `m_values`."""
        return self._lazy("m_values", lambda: self._values("m"), "lfsr")

    @property
    def log_l_values(self) -> Any:
        """The logarithms of the ℓ-values. They still rank the hits whose ℓ-value is 0."""
        self._warn_if_dense("l-values")
        own = self._own_slabs
        return self._lazy(
            "log_l_values", lambda: own.log_values("l") if own else self._each(log_l_value)
        )

    @property
    def log_q_values(self) -> Any:
        """The logarithms of `q_values`. They still rank the hits whose q-value is 0."""

        def compute() -> np.ndarray:
            p, w = self._fixed_basis
            return adjusted.log_guarded(p, self._data, w, self._flat(DEFAULT))

        return self._lazy("log_q_values", compute)

    def adjusted(self, method: str = "guarded") -> Any:
        """The least level at which a procedure rejects each value, or 1 if none does.

        ``adjusted(method) <= level`` is ``reject(level, method)``, exactly. For "EBayesq" these
        are the paper's q-values, for "EBayesL" the ℓ-values, and for "BH" and "BY" the usual
        adjusted p-values. "guarded" and "Storey" never reject a p-value above 1/2.

        Warns
        -----
        DenseWarning
            As `reject` does.

        Examples
        --------
        >>> import ebmt
        >>> ebmt.fit([-0.3, 0.1, 0.8, -1.2, 0.5, 3]).adjusted("BH").round(3)
        array([0.917, 0.92 , 0.847, 0.69 , 0.917, 0.016])
        """
        chosen = procedure(method)
        if chosen.needs_sparsity:
            self._warn_if_dense(chosen.name)
        return self._adjusted(chosen)

    def reject(self, level: float, method: str = "guarded") -> Any:
        """Which null hypotheses θ = 0 a procedure rejects: the discoveries.

        Parameters
        ----------
        level : float
            The target false discovery rate, in (0, 1); for MCI, in (0, 1/2).
        method : str
            One of these, in any letter case:

            ``"guarded"``
                EBayesq, cut back to what an adaptive BH rule supports. Under independent noise
                its FDR is at most the level, however many signals there are. If the slab is
                estimated or put on x, it uses the default prior instead, which its proof needs.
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
            ``"Storey"``
                BH with the number of nulls estimated from the p-values above 1/2.
            ``"BY"``
                Benjamini and Yekutieli's rule, which keeps the level under any dependence.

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
        chosen = procedure(method)
        level = chosen.level(level)
        if chosen.needs_sparsity:
            self._warn_if_dense(chosen.name)
        if (basis := self._basis(chosen)) is None:
            return self._layout.wrap(self._flat(chosen) <= level, "reject")
        rule = decisions.rule_for(basis.table, self._data, basis.w, chosen, level)
        made = decisions.decide(basis.table, self._data, rule)
        return self._layout.wrap(reaching(self._data.z, made.rejected), "reject")

    def threshold(self, level: float, method: str = "guarded") -> float:
        """The cut-off on ``|z|``: `reject` is ``abs(fit.z) >= threshold``, for the same arguments.

        It is the procedure's own boundary, which need not be an observed value. For SC it is the
        smallest rejected ``|z|``. It is inf if the procedure can reject nothing, or NaN if some
        ``|z|`` is then infinite too.

        Raises
        ------
        ValueError
            For a procedure of the paper under ``prior_on="x"``, where each ``se`` has its own.

        Examples
        --------
        >>> import ebmt
        >>> fit = ebmt.fit(ebmt.datasets.nci60()["z"])
        >>> print(f"{fit.threshold(0.05, 'EBayesq'):.3f}")
        3.603
        """
        chosen = procedure(method)
        level = chosen.level(level)
        if self._basis(chosen) is None:
            raise ValueError(
                f'under prior_on="x", {chosen.name} has no common threshold: it depends on each '
                "value's se. Use reject or adjusted"
            )
        if chosen.needs_sparsity:
            self._warn_if_dense(chosen.name)
        return self._outcome(chosen, level).threshold

    def _warn_if_dense(self, subject: str) -> None:
        """Warn the caller of a public method, if the fitted prior is not to be trusted."""
        if diagnostics.is_dense(self._w, self._w_min):
            message = diagnostics.too_dense(subject, self._w)
            warnings.warn(message, diagnostics.DenseWarning, stacklevel=3)

    @cached_property
    def _fixed_basis(self) -> _Basis:
        """A prior whose slab was chosen before the data were seen, as the default's proof needs."""
        if self._slab_is_fixed:
            return _Basis(self._table, self._w)
        p = table(CAUCHY)
        return _Basis(p, estimate_weight(p, self._data, 1 / self.n))

    def _basis(self, chosen: Procedure) -> _Basis | None:
        """Return the prior that a procedure uses, or None if each value has a slab of its own."""
        if not chosen.needs_sparsity:
            return self._fixed_basis
        return None if self._own_slabs else _Basis(self._table, self._w)

    def _adjusted(self, chosen: Procedure) -> Any:
        def compute() -> np.ndarray:
            if basis := self._basis(chosen):
                return adjusted.adjust(basis.table, self._data, basis.w, chosen)
            assert self._own_slabs
            return adjusted.adjust_own(self._own_slabs, self._data, chosen)

        return self._lazy(f"adjusted {chosen.name}", compute, "q_value")

    def _flat(self, chosen: Procedure) -> np.ndarray:
        return np.asarray(self._adjusted(chosen)).reshape(-1)

    def _outcome(self, chosen: Procedure, level: float) -> Outcome:
        if (basis := self._basis(chosen)) is None:
            return Outcome(int(np.count_nonzero(self._flat(chosen) <= level)), math.nan)
        rule = decisions.rule_for(basis.table, self._data, basis.w, chosen, level)
        made = decisions.decide(basis.table, self._data, rule)
        return Outcome(made.k, decisions.threshold(basis.table, rule, made))

    def _decisions(self, level: float) -> dict[str, Outcome]:
        """Return the outcome of every procedure that takes this level."""
        return {row.name: self._outcome(row, level) for row in PROCEDURES if level < row.max_level}

    def _l_values(self) -> Any:
        return self._lazy("l_values", lambda: self._values("l"))

    def _values(self, kind: str) -> np.ndarray:
        """Return the "l" or "m" values, flat."""
        if self._own_slabs:
            return self._own_slabs.values(kind)
        return shares.at_one_weight(adjusted.FILLS[kind], self._table, self._data.z, self._w)
