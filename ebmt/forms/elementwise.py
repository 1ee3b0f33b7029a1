"""Masks and labels for the functions that broadcast."""

import inspect
import math
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from ebmt.arguments import require_memory
from ebmt.forms.containers import has_mask, read, require_room
from ebmt.forms.labels import aligned
from ebmt.forms.layout import Layout, is_pandas, is_xarray, layout_of

F = TypeVar("F", bound=Callable[..., Any])

_NOT_BROADCAST = ("slab", "theta")
_NUMBERS = (float, int, np.float64)


def _common_shape(shapes: dict[str, tuple[int, ...]]) -> tuple[int, ...]:
    """Return the shape of the result, if there is one and it fits in memory."""
    try:
        shape = np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items())
        raise ValueError(f"these shapes do not broadcast: {listed}") from None
    size = math.prod(shape)
    require_memory(8 * size, f"{' and '.join(shapes)} broadcast to {size:.3g} values")
    return shape


def _template(labelled: dict[str, Any]) -> tuple[str, Layout]:
    """Return the argument whose labels the result takes, and its layout with every dimension."""
    first = max(labelled, key=lambda name: (labelled[name].ndim, is_xarray(labelled[name])))
    template = labelled[first]
    for name, other in labelled.items():
        if is_xarray(template) and is_xarray(other):
            for dim in (dim for dim in other.dims if dim not in template.dims):
                labels = other.indexes.get(dim, other.sizes[dim])
                template = template.expand_dims({dim: labels}, axis=-1)
        elif 0 < other.ndim < template.ndim:
            raise ValueError(
                f"{first} has {template.ndim} axes and {name} has {other.ndim}, so it is not clear "
                f"along which their labels match; give both the same axes, or pass {name} as an "
                "array to broadcast by position"
            )
    return first, layout_of(template)


def _in_form(function: Callable[..., Any], arrays: dict[str, Any], rest: dict[str, Any]) -> Any:
    """Call a function on the plain values, and give its result their labels and mask."""
    layout = Layout(())
    if labelled := {name: x for name, x in arrays.items() if is_pandas(x) or is_xarray(x)}:
        first, layout = _template(labelled)
        arrays = {name: aligned(first, name, x, layout) for name, x in arrays.items()}
    found = {name: read(name, x) for name, x in arrays.items()}
    shape = _common_shape({name: values.layout.shape for name, values in found.items()})
    if shape != layout.shape:  # an array has added axes that have no labels
        layout = Layout(shape)
    plain = {name: flat.reshape(its.shape) for name, (flat, _, its) in found.items()}
    masks = [its.mask.reshape(its.shape) for *_, its in found.values() if its.mask is not None]
    if not masks:
        return layout.wrap(np.reshape(function(**plain, **rest), -1), function.__name__)
    used, out = np.ones(shape, bool), np.full(shape, math.nan)
    for mask in masks:
        used &= ~mask
    if used.any():
        kept = {name: np.broadcast_to(x, shape)[used] if x.ndim else x for name, x in plain.items()}
        out[used] = function(**kept, **rest)
    layout.mask = ~used.reshape(-1)
    return layout.wrap(out.reshape(-1), function.__name__)


def elementwise(function: F) -> F:
    """Make a function of arrays keep masks and labels. Masked entries are never read."""
    signature = inspect.signature(function)
    names = [name for name in signature.parameters if name not in _NOT_BROADCAST]

    @wraps(function)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        given = dict(zip(signature.parameters, arguments, strict=False), **options)
        arrays = {n: given[n] for n in names if type(given.get(n, 0)) not in _NUMBERS}
        for name, x in arrays.items():
            require_room(name, x, 8)
        if any(has_mask(x) or is_pandas(x) or is_xarray(x) for x in arrays.values()):
            bound = signature.bind(*arguments, **options).arguments
            return _in_form(function, arrays, {n: x for n, x in bound.items() if n not in arrays})
        if len(arrays) > 1:
            _common_shape({name: np.shape(x) for name, x in arrays.items()})
        return function(*arguments, **options)

    return cast(F, wrapper)
