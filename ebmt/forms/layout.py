"""The form of the input: its shape, labels and mask, which every result takes again."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np


def is_pandas(x: object) -> bool:
    """Whether x is a Series or a DataFrame, found without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(x, (pandas.Series, pandas.DataFrame))


def is_xarray(x: object) -> bool:
    """Whether x is a DataArray, found without importing xarray."""
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(x, xarray.DataArray)


def axes_of(x: Any) -> tuple[Any, ...]:
    """Return an index for each axis of a Series, DataFrame or DataArray."""
    if is_xarray(x):
        return tuple(x.get_index(dim).view() for dim in x.dims)
    return tuple(axis.view() for axis in x.axes)


def read_only(values: np.ndarray) -> np.ndarray:
    """Return a view that cannot be written to, nor be made writeable."""
    return np.asarray(values.data.toreadonly())


@dataclass(slots=True)
class Layout:
    """Where each value of a flat array belongs."""

    shape: tuple[int, ...]
    axes: tuple[Any, ...] = ()  # of a Series, DataFrame or DataArray
    mask: np.ndarray | None = None  # flat
    dims: tuple[Any, ...] = ()  # of a DataArray
    coords: Any = None  # of a DataArray

    def wrap(self, flat: np.ndarray, name: str) -> Any:
        """Return flat results in the input's form, without copying them."""
        values = flat if len(self.shape) == 1 else flat.reshape(self.shape)
        if self.coords is not None:
            import xarray as xr

            return xr.DataArray(values, self.coords.copy(deep=True), self.dims, name)
        if self.axes:
            import pandas as pd

            axes = [axis.view() for axis in self.axes]  # an index can be renamed in place
            if len(axes) == 1:
                return pd.Series(values, *axes, name=name, copy=False)
            return pd.DataFrame(values, *axes, copy=False)
        if self.mask is not None:
            # NumPy would fill masked booleans with True, which reads as a discovery.
            fill = False if flat.dtype == bool else np.nan
            mask = self.mask.copy() if flat.flags.writeable else read_only(self.mask)
            return np.ma.MaskedArray(values, mask.reshape(self.shape), fill_value=fill)
        return values if self.shape else values[()]

    def place(self, i: int) -> str:
        """Say where the flat position i is."""
        position = tuple(map(int, np.unravel_index(i, self.shape or (1,))))
        text = f"position {position[0] if len(position) == 1 else position}"
        if not self.axes:
            return text
        labels = [axis[j : j + 1].tolist()[0] for axis, j in zip(self.axes, position, strict=True)]
        return f"label {', '.join(map(repr, labels))} ({text})"

    def index(self) -> Any:
        """Return a pandas index with an entry for each flat position."""
        import pandas as pd

        if len(self.axes) == 1:
            return self.axes[0].view()
        if len(self.shape) < 2:
            return pd.RangeIndex(int(np.prod(self.shape)))
        if self.axes:
            axes = [axis.to_flat_index() for axis in self.axes]
            return pd.MultiIndex.from_product(axes, names=self.dims or [a.name for a in axes])
        return pd.MultiIndex.from_product([range(length) for length in self.shape])


def layout_of(x: Any) -> Layout:
    """Return the layout of a Series, DataFrame or DataArray, with its own copy of the labels."""
    if is_xarray(x):
        coords = x.coords.to_dataset().copy(deep=True).coords
        return Layout(x.shape, axes_of(x), dims=x.dims, coords=coords)
    return Layout(x.shape, axes_of(x))
