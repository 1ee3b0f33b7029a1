"""What a fit holds, and how its results take the form of the input."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ebmt.fast.table import Table
from ebmt.fitting.layout import Layout, read_only
from ebmt.fitting.scan import Scan
from ebmt.fitting.summary import describe_weight
from ebmt.slabs import Slab


class Fitted:
    """The data and the fitted prior."""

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
