"""The result of a fit."""

from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from ebmt.arguments import choice
from ebmt.fast.functions import g
from ebmt.fitting import diagnostics, p_values
from ebmt.fitting.discoveries import Discoveries
from ebmt.fitting.effects import Effects
from ebmt.fitting.folded import is_folded
from ebmt.fitting.inputs import Scores
from ebmt.fitting.null import STANDARD, standardised
from ebmt.fitting.procedures import DEFAULT, procedure
from ebmt.fitting.scan import scan
from ebmt.fitting.summary import Summary
from ebmt.slabs import CAUCHY

if TYPE_CHECKING:
    import pandas as pd


class Fit(Discoveries, Effects):
    """The fitted prior, with the posterior and the discoveries that follow. :func:`fit` makes it.

    Results have the form of the input: an array of the same shape, a masked array, or a Series,
    DataFrame or DataArray with the same labels. Where a value was left out they hold NaN. Each is
    worked out on first use and is read-only; take a ``.copy()`` to change one.
    """

    _side = "two-sided"

    def summary(self, level: float = 0.05) -> Summary:
        """The fit at a glance, with the discoveries of each procedure at this level.

        It also gives the estimated null and the default's discoveries under it: if those differ
        much from the table's, the result rests on the null being exactly N(0, 1).

        It shows as text in a terminal and as a table in a notebook.
        """
        level = DEFAULT.level(level)
        made, other = self._decisions(level), self._under_estimated_null()
        return Summary(
            n=int(self.n),
            left_out=len(self._data.z) - self.n,
            slab=self._slab,
            prior_on=self._request.prior_on,
            w=self._w,
            w_min=self._w_min,
            level=level,
            discoveries={name: outcome.k for name, outcome in made.items()},
            thresholds={name: outcome.threshold for name, outcome in made.items()},
            alternative=self._side,
            null=self.null,
            estimated_null=other.null if other else None,
            discoveries_under_estimated_null=other._outcome(DEFAULT, level).k if other else None,
            warning=self._note,
        )

    def _under_estimated_null(self) -> "Fit | None":
        """Return what ``null="empirical"`` gives, if it can be had."""
        if self._request.empirical:
            return self
        null = diagnostics.empirical_null(self._data, self._scores)
        if null is None:
            return None
        scores, request = standardised(self._scores, null), self._request._replace(empirical=True)
        return Fit(scan(scores.z, own=True), scores, request, null, None)

    def one_sided(self, alternative: str) -> "Fit":
        """The fit that asks only for positive effects, or only for negative ones.

        Its `z` are the scores, all positive, whose two-sided p-values are the one-sided p-values
        of this fit. Its weight, discoveries, thresholds and q-values come from those. So the FDR
        guarantees hold, and an effect of the other sign counts as a null. Its effect sizes and
        sign rates are still those of this fit.

        Parameters
        ----------
        alternative : {"greater", "less"}

        Examples
        --------
        >>> import ebmt
        >>> ebmt.fit([-0.3, 0.1, 0.8, -1.2, -6, 6]).one_sided("greater").reject(0.05)
        array([False, False, False, False, False,  True])
        """
        return _OneSided(self, choice("alternative", alternative, ("greater", "less")))

    def _axis_label(self, folded: bool) -> str:
        name = "z" if self.null == STANDARD else "rescaled z"
        return f"|{name}|" if folded else name

    def to_frame(self, level: float | None = None, method: str = "guarded") -> "pd.DataFrame":
        """A new DataFrame with a row for each value, under the input's labels.

        The columns are ``z``, ``l_value``, ``q_value``, ``lfsr``, ``posterior_mean`` and
        ``posterior_median``. ``q_value`` is ``adjusted(method)``. Given a level, ``reject``
        follows, as from `reject`. Input with several axes gets an index with a level for each.

        Examples
        --------
        >>> import ebmt
        >>> frame = ebmt.fit(ebmt.datasets.nci60()["z"]).to_frame(0.05)
        >>> frame["q_value"].idxmin()
        'G0124'
        """
        import pandas as pd

        chosen = procedure(method)
        level = None if level is None else chosen.level(level)
        self._warn_if_dense(chosen.name if chosen.needs_sparsity else "l-values")
        results = {"z": self.z, "l_value": self._l_values(), "q_value": self._adjusted(chosen)}
        for name in ("lfsr", "posterior_mean", "posterior_median"):
            results[name] = getattr(self, name)
        columns = {name: np.asarray(values).reshape(-1) for name, values in results.items()}
        if level is not None:
            columns["reject"] = columns["q_value"] <= level
        return pd.DataFrame(columns, self._layout.index())

    def plot(self, ax: Any = None, *, level: float = 0.05, method: Any = None) -> Any:
        """Draw the z-scores against the null and the fitted mixture. It needs matplotlib.

        Values without signs, as from p-values, are drawn against the law of ``|z|``.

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
        from ebmt.fitting.plot import Picture, draw

        names = ("guarded", "EBayesL", "BH") if method is None else method
        cuts = {}
        for name in names if isinstance(names, list | tuple) else [names]:
            chosen = procedure(name)
            level = chosen.level(level)
            cuts[f"{chosen.name} at {level:g}"] = self._outcome(chosen, level).threshold
        folded, own = is_folded(self._data), self._own_slabs
        density = own.mean_density if own else partial(g, slab=self._slab)
        picture = Picture(self._data.z, folded, self._axis_label(folded), self._w, density, cuts)
        return draw(picture, ax)


def _two_sided(name: str) -> Any:
    return property(attrgetter(f"_both.{name}"), doc=getattr(Fit, name).__doc__)


class _OneSided(Fit):
    """What `Fit.one_sided` returns."""

    def __init__(self, both: Fit, side: str) -> None:
        self._both, self._side = both, side
        z = p_values.one_sided(both._data.z if side == "greater" else -both._data.z)
        scores = Scores(z, True, both._layout)
        request = both._request
        if request.prior_on == "x":  # these scores have no units, so they get the default prior
            request = request._replace(slab=CAUCHY, prior_on="z", w=None, w_min=None)
        super().__init__(scan(z, own=True), scores, request, both.null, both._note)

    lfsr = _two_sided("lfsr")
    posterior_mean = _two_sided("posterior_mean")
    posterior_sd = _two_sided("posterior_sd")
    posterior_median = _two_sided("posterior_median")
    posterior_quantile = _two_sided("posterior_quantile")
    posterior_cdf = _two_sided("posterior_cdf")
    log_likelihood = _two_sided("log_likelihood")

    def one_sided(self, alternative: str) -> Fit:
        return self._both.one_sided(alternative)

    def _under_estimated_null(self) -> Fit | None:
        both = self._both._under_estimated_null()
        return both and _OneSided(both, self._side)

    def _axis_label(self, folded: bool) -> str:
        return f"score of the one-sided p-value ({self._side})"
