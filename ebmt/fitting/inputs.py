"""From what a user passes to flat z-scores, or to an error that says what is wrong and where."""

import math
import sys
from typing import Any, NamedTuple

import numpy as np

from ebmt.fast.threads import by_block
from ebmt.fitting import student
from ebmt.fitting.scan import storage
from ebmt.forms.containers import Values, read
from ebmt.forms.labels import aligned
from ebmt.forms.layout import Layout

OMIT = 'Pass nan_policy="omit" to leave out missing values'


class Scores(NamedTuple):
    """The input on the scale of z. Its arrays are flat."""

    z: np.ndarray  # of any real type, and NaN where a value is missing or masked
    own: bool  # whether z is a contiguous array of floats that the user cannot reach
    layout: Layout
    x: np.ndarray | None = None  # as it was passed, if it came with `se` or `df`, or is a log p
    se: np.ndarray | float = 1.0
    df: np.ndarray | float | None = None
    t: np.ndarray | None = None  # x/se, if there is a `df`


def read_first(name: str, x: Any) -> Values:
    """Read the argument whose form the results take."""
    values = read(name, x, storage)
    if not len(values.flat):
        raise ValueError(f"{name} is empty: there is nothing to fit")
    return values


def read_beside(first: str, name: str, other: Any, layout: Layout) -> np.ndarray:
    """Return one number, without axes, or one for each value. Its mask joins the layout's."""
    flat, _, its = read(name, aligned(first, name, other, layout), storage)
    if its.shape not in ((), layout.shape):
        raise ValueError(
            f"{name} must be one number or one per value: {first} has shape {layout.shape}, and "
            f"{name} has shape {its.shape}"
        )
    if its.mask is not None and its.shape:
        layout.mask = its.mask if layout.mask is None else layout.mask | its.mask
    return flat if its.shape else flat.reshape(())


def _used(arrays: list[np.ndarray], layout: Layout, omit: bool) -> np.ndarray:
    """Return the rows that are fitted. The first array is x."""
    unused = np.isnan(arrays[0])
    for other in arrays[1:] if omit else ():
        unused |= np.isnan(other)
    return ~(unused if layout.mask is None else unused | layout.mask)


def _require_positive(
    name: str, values: np.ndarray, arrays: list[np.ndarray], layout: Layout, omit: bool
) -> None:
    """Check se or df, in the rows that all the `arrays` leave in."""
    finite = name == "se"
    least, most = (math.ulp(0.0), sys.float_info.max) if finite else (student.LEAST_DF, math.inf)
    if least <= float(values.min()) and float(values.max()) <= most:
        return
    rule = "se must be positive and finite" if finite else f"df must be positive (at least {least})"
    if not values.ndim:
        raise ValueError(f"{rule}; got {values}")
    bad = ~((values >= np.float64(least)) & (values <= np.float64(most))) & _used(
        arrays, layout, omit
    )
    if bad.any():
        i = int(bad.argmax())
        if np.isnan(values[i]):
            hint = OMIT
        elif not finite and values[i] > 0:
            hint = "Is it the right column?"
        elif finite and np.nanmin(arrays[0]) > 0 and len(np.unique(values[bad])) > 2:
            hint = "Are x and se swapped?"
        else:
            hint = 'To leave such rows out, set them to NaN and pass nan_policy="omit"'
        raise ValueError(
            f"{rule}, but {bad.sum()} of {len(bad)} values are not; the first is {values[i]} at "
            f"{layout.place(i)}. {hint}"
        )


def _kept(values: np.ndarray) -> np.ndarray | float:
    return values.astype(float) if values.ndim else float(values)


def scores(x: Any, se: Any, df: Any, omit: bool) -> Scores:
    """Check the input, and standardise it."""
    values, own, layout = read_first("x", x)
    if se is None and df is None:
        return Scores(values, own, layout)
    given = {"se": 1.0 if se is None else se} | ({} if df is None else {"df": df})
    beside = {name: read_beside("x", name, other, layout) for name, other in given.items()}
    for name, array in beside.items():
        _require_positive(name, array, [values, *beside.values()], layout, omit)
    se, df = _kept(beside["se"]), None if df is None else _kept(beside["df"])
    each_se, t = np.broadcast_to(se, values.shape), np.empty(len(values))

    @np.errstate(all="ignore")
    def standardise(block: slice) -> None:
        np.divide(values[block], each_se[block], out=t[block], dtype=float)

    by_block(standardise, len(t))
    if df is None:
        return Scores(t, True, layout, values, se)
    return Scores(student.normal_scores(t, df), True, layout, values, se, df, t)


def refuse_missing(name: str, z: np.ndarray, n: int, layout: Layout, omit: bool) -> None:
    """Raise unless the missing values, of which there are some, may be left out."""
    if not omit:
        missing = np.isnan(z)
        if layout.mask is not None:
            missing[layout.mask] = False
        if count := int(missing.sum()):
            raise ValueError(
                f"{name} has {count} missing value{'s' * (count > 1)} (NaN or NA), the first at "
                f"{layout.place(int(missing.argmax()))}. {OMIT}"
            )
    if n == 0:
        raise ValueError(
            f"every value of {name} is missing (NaN) or masked: there is nothing to fit"
        )
