"""What a fit holds, and how its results take the form of the input."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ebmt.fast.table import table
from ebmt.fitting import priors
from ebmt.fitting.inputs import Scores
from ebmt.fitting.null import Null
from ebmt.fitting.scan import Scan
from ebmt.fitting.summary import describe_weight
from ebmt.forms.layout import read_only
from ebmt.slabs import Slab


class Request(NamedTuple):
    """The checked options of a fit."""

    slab: Slab
    prior_on: str
    w: float | None
    w_min: float | None
    empirical: bool
    omit: bool


class Fitted:
    """The data and the prior, which is fitted here."""

    def __init__(
        self, data: Scan, scores: Scores, request: Request, null: Null, note: str | None
    ) -> None:
        self._data = data  # like `scores`, already standardised by the null
        self._request, self._null = request, null
        self._scores = scores._replace(z=data.z, x=None)  # without the user's own arrays
        self._layout, self._se, self._df, self._t = scores.layout, scores.se, scores.df, scores.t
        self._note = note  # what the diagnostics said
        self._kept: dict[str, np.ndarray] = {}
        self._w_min: float | None = None  # if w was given
        if request.w is None:
            self._w_min = 1 / data.n if request.w_min is None else request.w_min
        prior = priors.estimate(
            data, self._se, request.slab, request.prior_on, request.w, self._w_min
        )
        self._slab, self._w, self._table = prior.slab, prior.w, prior.table
        self._slab_is_fixed, self._own_slabs = prior.slab_is_fixed, prior.own_slabs

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_kept": {}, "_table": None}  # both are long, and can be rebuilt

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._table = None if self._own_slabs else table(self._slab)

    def __repr__(self) -> str:
        weight = describe_weight(self._w, self._w_min)
        on_x = " on x" if self._own_slabs else ""
        return f"<ebmt.Fit: n = {self.n:,}, {self._slab} slab{on_x}, {weight}>"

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
        """The slab of the prior, with its rate if that was estimated.

        Under ``prior_on="x"`` the rate is per unit of x.
        """
        return self._slab

    @property
    def null(self) -> Null:
        """The ``centre`` and ``spread`` of the null: 0 and 1, unless ``null="empirical"``."""
        return self._null

    @property
    def z(self) -> Any:
        """The z-scores that were fitted. Each is x/se, standardised and converted by ``df``."""
        return self._lazy("z", lambda: np.asarray(self._data.z, float))

    def _lazy(self, key: str, compute: Callable[[], np.ndarray], name: str = "") -> Any:
        if key not in self._kept:
            self._kept[key] = compute()
        return self._layout.wrap(read_only(self._kept[key]), name or key.removesuffix("s"))

    def _each(self, function: Callable[..., np.ndarray]) -> np.ndarray:
        """Return `function(z, w, slab)`, which never sees a missing value."""
        z = self._data.z
        if self.n == len(z):
            return function(z, self._w, self._slab)
        present, out = ~np.isnan(z), np.full(len(z), np.nan)
        out[present] = function(z[present], self._w, self._slab)
        return out
