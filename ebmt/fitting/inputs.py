"""From what a user passes to flat z-scores, or to an error that says what is wrong and where."""

import math
import sys
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ebmt.fast.threads import by_block
from ebmt.fitting import student
from ebmt.fitting.layout import Layout, is_labelled
from ebmt.fitting.scan import storage

_KINDS = {
    "b": "booleans",
    "c": "complex numbers",
    "m": "durations",
    "M": "dates",
    "V": "records",
    **dict.fromkeys("SUT", "strings"),
}


class Scores(NamedTuple):
    """The input on the scale of z."""

    z: np.ndarray  # flat, of any real type, and NaN where a value is missing or masked
    own: bool  # whether z is a contiguous array of floats that the user cannot reach
    unit: np.ndarray | float  # x/z, flat
    layout: Layout


def number(value: Any) -> float:
    """Return one real number as a float. Anything else gives NaN, which lies in no range."""
    if type(value) is float:
        return value
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    return float(value) if _is_real(type(value)) else math.nan


def _is_real(kind: type) -> bool:
    return issubclass(kind, Real | Decimal) and not issubclass(kind, bool | np.timedelta64)


def _from_objects(name: str, items: np.ndarray, layout: Layout) -> np.ndarray:
    pandas = sys.modules.get("pandas")
    blanks = {type(None), type(np.ma.masked), type(pandas and pandas.NA)}
    flat = items.ravel().tolist()
    if wrong := {kind for kind in set(map(type, flat)) - blanks if not _is_real(kind)}:
        i, item = next((i, item) for i, item in enumerate(flat) if type(item) in wrong)
        if isinstance(item, list | tuple | np.ndarray):
            raise ValueError(f"{name} must have rows of equal length; see {layout.place(i)}")
        what = _KINDS.get(np.dtype(type(item)).kind, f"objects of type {type(item).__name__}")
        raise ValueError(
            f"{name} must hold real numbers, not {what}: {item!r:.40} at {layout.place(i)}"
        )
    return np.array([math.nan if type(item) in blanks else item for item in flat], float)


def _read(name: str, x: Any) -> tuple[np.ndarray, bool, Layout]:
    """Return x's real values, flat; whether they are a float copy; and its layout."""
    if type(x) is np.ndarray and x.dtype.kind in "fiu" and x.ndim == 1:
        return x, False, Layout(x.shape)
    axes, mask = (), None
    if is_labelled(x):
        axes = tuple(axis.view() for axis in x.axes)
        types = [x.dtype] if x.ndim == 1 else set(x.dtypes)
        if all(t.kind in "fiu" for t in types) and not all(isinstance(t, np.dtype) for t in types):
            x = x.to_numpy(float, na_value=np.nan)
    elif isinstance(x, list | tuple):
        kinds = set(map(type, x))
        if np.ma.MaskedArray in kinds:
            x = np.ma.stack(x)
        elif not kinds <= {float, int, np.float64, np.ndarray}:
            x = np.array(x, object)  # or NumPy would turn a boolean among numbers into a number
    if isinstance(x, np.ma.MaskedArray):
        mask = np.ma.getmaskarray(x).flatten()
    try:
        array = np.asarray(x)
    except ValueError as error:
        raise ValueError(f"{name} must have rows of equal length") from error
    layout = Layout(array.shape, axes, mask)
    if array.dtype == object:
        if mask is not None:
            array = np.where(mask, np.nan, array.ravel())
        return _from_objects(name, array, layout), True, layout
    if array.dtype.kind not in "fiu":
        what = _KINDS.get(array.dtype.kind, array.dtype)
        raise ValueError(f"{name} must hold real numbers, not {what}")
    if mask is None and (array.ndim < 2 or array.flags.c_contiguous):
        return array.reshape(-1), False, layout
    flat: np.ndarray = array.astype(storage(array), order="C").reshape(-1)
    if mask is not None:
        np.putmask(flat, mask, np.nan)
    return flat, True, layout


def _aligned(name: str, other: Any, axes: tuple[Any, ...]) -> Any:
    """Return a Series or DataFrame in the order of x's labels."""
    for k, (ours, theirs) in enumerate(zip(axes, other.axes, strict=True)):
        if ours.equals(theirs):
            continue
        for owner, these, those in (("x", ours, theirs), (name, theirs, ours)):
            if odd := these[~these.to_flat_index().isin(those.to_flat_index())].tolist():
                raise ValueError(
                    f"x and {name} must have the same labels; {len(odd)} are only in {owner}, "
                    f"the first being {odd[0]!r}"
                )
        if not (ours.is_unique and theirs.is_unique):
            raise ValueError(
                f"x and {name} have duplicate labels in different orders, so they cannot be "
                "matched; make the labels unique, or pass arrays to match by position"
            )
        other = other.take(theirs.get_indexer(ours), axis=k)
    return other


def _companion(name: str, other: Any, x: np.ndarray, layout: Layout, omit: bool) -> np.ndarray:
    """Return se or df, checked, with a value for each x. Its mask joins the layout's."""
    if is_labelled(other) and other.ndim == len(layout.axes):
        other = _aligned(name, other, layout.axes)
    values, _, its = _read(name, other)
    if its.shape not in ((), layout.shape):
        raise ValueError(
            f"{name} must be one number or one per value: x has shape {layout.shape}, and "
            f"{name} has shape {its.shape}"
        )
    if its.mask is not None and its.shape:
        layout.mask = its.mask if layout.mask is None else layout.mask | its.mask
    finite = name == "se"
    if not (values.min() > 0 and (not finite or values.max() < math.inf)):
        rule = f"{name} must be positive{' and finite' * finite}"
        if not its.shape:
            raise ValueError(f"{rule}; got {values[0]}")
        bad = (values <= 0) | (finite & np.isinf(values)) | (np.isnan(values) & (not omit))
        bad &= ~np.isnan(x) if layout.mask is None else ~np.isnan(x) & ~layout.mask
        if bad.any():
            i = int(bad.argmax())
            hint = '. Pass nan_policy="omit" to leave out NaN' if np.isnan(values[i]) else ""
            raise ValueError(
                f"{rule}, but {bad.sum()} of {len(bad)} values are not; the first is "
                f"{values[i]} at {layout.place(i)}{hint}"
            )
    return values if its.shape else np.broadcast_to(values, x.shape)


def scores(x: Any, se: Any, df: Any, omit: bool) -> Scores:
    """Check the input, and standardise it."""
    values, own, layout = _read("x", x)
    if not len(values):
        raise ValueError("x is empty: there is nothing to fit")
    if se is None and df is None:
        return Scores(values, own, 1.0, layout)
    se = _companion("se", 1.0 if se is None else se, values, layout, omit)
    df = None if df is None else _companion("df", df, values, layout, omit)
    z = values if own and values.dtype == float else np.empty(len(values))
    unit = None if df is None and se.strides == (0,) else np.empty(len(z))
    tabulated = df is not None and student.is_tabulated(df)

    @np.errstate(all="ignore")
    def standardise(block: slice) -> None:
        np.divide(values[block], se[block], out=z[block], dtype=float)
        if unit is not None:
            unit[block] = se[block]
            if df is not None:
                stretch = student.stretch(z[block], df[block], tabulated)
                z[block] /= stretch
                unit[block] *= stretch

    by_block(standardise, len(z))
    return Scores(z, True, float(se[0]) if unit is None else unit, layout)


def refuse_missing(z: np.ndarray, n: int, layout: Layout, omit: bool) -> None:
    """Raise unless the missing values, of which there are some, may be left out."""
    if not omit:
        missing = np.isnan(z)
        if layout.mask is not None:
            missing[layout.mask] = False
        if count := int(missing.sum()):
            raise ValueError(
                f"x has {count} missing value{'s' * (count > 1)} (NaN or NA), the first at "
                f'{layout.place(int(missing.argmax()))}. Pass nan_policy="omit" to leave out '
                "missing values"
            )
    if n == 0:
        raise ValueError("every value of x is missing (NaN) or masked: there is nothing to fit")
