"""The result of a fit."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ebmt.fast import posterior, shares
from ebmt.fast.functions import log_l_value, log_q_value
from ebmt.fast.table import Table
from ebmt.fitting import decisions, diagnostics, rules
from ebmt.fitting.inputs import number
from ebmt.fitting.layout import Layout, read_only
from ebmt.fitting.scan import Scan, reaching
from ebmt.fitting.summary import Summary, describe_weight
from ebmt.slabs import Slab

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ("z", "l_values", "q_values", "lfsr", "posterior_mean", "posterior_median")


class Fit:
    """The fitted prior, with the posterior and the discoveries that follow. :func:`fit` makes it.

    Results have the form of the input: an array of the same shape, a masked array, or a Series
    or DataFrame with the same labels. Where a value was left out they hold NaN. Each is worked
    out on first use and is read-only; take a ``.copy()`` to change one.
    """

    def __init__(
        self,
        data: Scan,
        layout: Layout,
        unit: np.ndarray | float,
        slab: Slab,
        p: Table,
        w: float,
        w_min: float | None,
        note: str | None,
    ) -> None:
        self._data, self._layout, self._unit = data, layout, unit
        self._slab, self._table, self._w = slab, p, w
        self._w_min = w_min  # None if w was given
        self._note = note  # what the diagnostics said
        self._kept: dict[str, np.ndarray] = {}

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_kept": {}}

    def __repr__(self) -> str:
        weight = describe_weight(self._w, self._w_min)
        return f"<ebmt.Fit: n = {self.n:,}, {self._slab} slab, {weight}>"

    @property
    def w(self) -> float:
        """The slab's weight in the prior. It is ŵ, unless ``w=`` fixed it.

        It is not the share of signals. The slab also has mass near 0, so ŵ is usually several
        times that share.
        """
        return self._w

    @property
    def n(self) -> int:
        """The number of values, without those that are missing or masked."""
        return self._data.n

    @property
    def slab(self) -> Slab:
        """The slab of the prior."""
        return self._slab

    @property
    def z(self) -> Any:
        """The z-scores that were fitted, which are x divided by ``se`` and converted by ``df``."""
        return self._lazy("z", lambda: np.asarray(self._data.z, float))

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

    def summary(self, level: float = 0.05) -> Summary:
        """The fit at a glance, with the discoveries of each procedure at this level.

        It shows as text in a terminal and as a table in a notebook.
        """
        _, level = decisions.procedure(level, "guarded")
        methods = {name: i for i, name in enumerate(rules.METHODS) if i != rules.MCI or level < 0.5}
        made = {name: self._decide(i, level) for name, i in methods.items()}
        return Summary(
            n=self.n,
            left_out=len(self._data.z) - self.n,
            slab=self._slab,
            w=self._w,
            w_min=self._w_min,
            level=level,
            discoveries={name: decision.k for name, decision in made.items()},
            thresholds={name: self._threshold(i, level, made[name]) for name, i in methods.items()},
            warning=self._note,
        )

    def to_frame(self, level: float | None = None, method: str = "guarded") -> "pd.DataFrame":
        """A new DataFrame with a row for each value, under the input's labels.

        The columns are ``z``, ``l_value``, ``q_value``, ``lfsr``, ``posterior_mean`` and
        ``posterior_median``. Given a level, ``reject`` follows, as from `reject`. Input with
        several axes gets an index with a level for each.

        Examples
        --------
        >>> import ebmt
        >>> frame = ebmt.fit(ebmt.datasets.nci60()["z"]).to_frame(0.05)
        >>> frame["q_value"].idxmin()
        'G0124'
        """
        import pandas as pd

        results = {name.removesuffix("s"): getattr(self, name) for name in _COLUMNS}
        columns = {name: np.asarray(values).reshape(-1) for name, values in results.items()}
        if level is not None:
            decision = self._decide(*self._procedure(level, method))
            columns["reject"] = reaching(self._data.z, decision.rejected)
        return pd.DataFrame(columns, self._layout.index())

    def plot(self, ax: Any = None, *, level: float = 0.05, method: Any = None) -> Any:
        """Draw the z-scores against the null and the fitted mixture. It needs matplotlib.

        Parameters
        ----------
        ax : matplotlib Axes, or a pair of them, optional
            Where to draw the histogram and the Q-Q view. A single Axes gets the histogram alone.
            By default both go in a new figure.
        level : float
            The level of the thresholds that are marked.
        method : str or list of str, optional
            Whose thresholds to mark; by default those of "guarded", EBayesL and BH.

        Returns
        -------
        matplotlib Axes, or a pair of them
            The axes that were drawn on.
        """
        from ebmt.fitting.plot import draw

        names = ("guarded", "EBayesL", "BH") if method is None else method
        cuts = {}
        for name in names if isinstance(names, list | tuple) else [names]:
            index, level = decisions.procedure(level, name)
            cuts[rules.METHODS[index]] = self._threshold(index, level)
        return draw(self._data.z, self._w, self._slab, level, cuts, ax)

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

    def _lazy(self, key: str, compute: Callable[[], np.ndarray], name: str = "") -> Any:
        if key not in self._kept:
            self._kept[key] = compute()
        return self._layout.wrap(read_only(self._kept[key]), name or key.removesuffix("s"))

    def _share(self, fill: Callable[..., None]) -> np.ndarray:
        return shares.at_one_weight(fill, self._table, self._data.z, self._w)

    def _each(self, function: Callable[..., np.ndarray]) -> np.ndarray:
        """Return `function(z, w, slab)`, which never sees a missing value."""
        z = self._data.z
        if self.n == len(z):
            return function(z, self._w, self._slab)
        present, out = ~np.isnan(z), np.full(len(z), np.nan)
        out[present] = function(z[present], self._w, self._slab)
        return out

    def _estimate(self, function: Callable[..., np.ndarray]) -> np.ndarray:
        values = self._each(function)
        if np.ndim(self._unit) or self._unit != 1:
            values *= self._unit
        return values
