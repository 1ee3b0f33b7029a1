"""The result of a fit."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ebmt.fitting.discoveries import Discoveries
from ebmt.fitting.effects import Effects
from ebmt.fitting.procedures import DEFAULT, procedure
from ebmt.fitting.summary import Summary

if TYPE_CHECKING:
    import pandas as pd


class Fit(Discoveries, Effects):
    """The fitted prior, with the posterior and the discoveries that follow. :func:`fit` makes it.

    Results have the form of the input: an array of the same shape, a masked array, or a Series
    or DataFrame with the same labels. Where a value was left out they hold NaN. Each is worked
    out on first use and is read-only; take a ``.copy()`` to change one.
    """

    def summary(self, level: float = 0.05) -> Summary:
        """The fit at a glance, with the discoveries of each procedure at this level.

        It shows as text in a terminal and as a table in a notebook.
        """
        level = DEFAULT.level(level)
        made = self._decisions(level)
        return Summary(
            n=self.n,
            left_out=len(self._data.z) - self.n,
            slab=self._slab,
            w=self._w,
            w_min=self._w_min,
            level=level,
            discoveries={name: outcome.k for name, outcome in made.items()},
            thresholds={name: outcome.threshold for name, outcome in made.items()},
            warning=self._note,
        )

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
            chosen = procedure(name)
            level = chosen.level(level)
            cuts[chosen.name] = self._outcome(chosen, level).threshold
        return draw(self._data.z, self._w, self._slab, level, cuts, ax)
