"""Matching a second array, such as the standard errors, to the first by its labels."""

from typing import Any

import numpy as np

from ebmt.arguments import shown
from ebmt.forms.layout import Layout, axes_of, is_pandas, is_xarray


def _order(first: str, name: str, ours: Any, theirs: Any) -> np.ndarray | slice:
    """Return the positions in `theirs` of the labels in `ours`."""
    if ours.equals(theirs):
        return slice(None)
    for owner, these, those in ((first, ours, theirs), (name, theirs, ours)):
        if odd := these[~these.to_flat_index().isin(those.to_flat_index())].tolist():
            raise ValueError(
                f"{first} and {name} must have the same labels; {len(odd)} are only in {owner}, "
                f"the first being {shown(odd[0])}"
            )
    if not (ours.is_unique and theirs.is_unique):
        raise ValueError(
            f"{first} and {name} have duplicate labels in different orders, so they cannot be "
            "matched; make the labels unique, or pass arrays to match by position"
        )
    return theirs.get_indexer(ours)


def _by_dimension(first: str, name: str, other: Any, layout: Layout) -> Any:
    """Match two DataArrays. Along a dimension that it lacks, `other` is repeated."""
    if not set(other.dims) <= set(layout.dims):
        raise ValueError(
            f"the dimensions of {name}, {other.dims}, must be among those of {first}, {layout.dims}"
        )
    sizes = dict(zip(layout.dims, layout.shape, strict=True))
    for dim, ours in zip(layout.dims, layout.axes, strict=True):
        if dim in other.indexes and dim in layout.coords.indexes:
            other = other.isel({dim: _order(first, name, ours, other.indexes[dim])})
        elif other.sizes.get(dim, sizes[dim]) != sizes[dim]:
            raise ValueError(
                f"along {dim!r}, {first} has {sizes[dim]} values and {name} has {other.sizes[dim]}"
            )
    for key in (key for key in other.coords if key in layout.coords):
        theirs = other.coords[key].variable
        if theirs.ndim and not theirs.broadcast_equals(layout.coords[key].variable):
            raise ValueError(
                f"{first} and {name} differ in the coordinate {key!r}; put them in the same "
                "order, or make it an index so that they can be matched"
            )
    return other.variable.set_dims(sizes).to_numpy()


def aligned(first: str, name: str, other: Any, layout: Layout) -> Any:
    """Return `other` in the order of the layout's labels, if both have labels."""
    if is_xarray(other) and layout.coords is not None:
        return _by_dimension(first, name, other, layout)
    if not (is_pandas(other) or is_xarray(other)) or other.ndim != len(layout.axes):
        return other
    for k, (ours, theirs) in enumerate(zip(layout.axes, axes_of(other), strict=True)):
        order = (slice(None),) * k + (_order(first, name, ours, theirs),)
        other = other.iloc[order] if is_pandas(other) else other[order]
    return other
