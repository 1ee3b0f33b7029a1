"""From any container to flat real numbers, or to an error that points at the cell that is not."""

import math
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ebmt.arguments import is_real, number, require_memory, require_size, shown
from ebmt.forms.layout import Layout, is_pandas, is_xarray, layout_of

BYTES_EACH = 12  # that a value needs: its copy, and room to work

_KINDS = {
    "b": "booleans",
    "c": "complex numbers",
    "m": "durations",
    "M": "dates",
    "V": "records",
    **dict.fromkeys("SUT", "strings"),
}
_MOST_AXES = 64  # NumPy's limit
_PLAIN = {float, int, np.float64}
_MASKED = type(np.ma.masked)


class Values(NamedTuple):
    """The numbers in a container."""

    flat: np.ndarray  # of any real type, and NaN where a value is missing or masked
    own: bool  # whether `flat` is a contiguous array of floats that the user cannot reach
    layout: Layout


def require_room(name: str, x: Any, bytes_each: float) -> None:
    """Refuse too many values unread. A short list may hold long rows."""
    rows = 1
    for _ in range(_MOST_AXES):
        if not (isinstance(x, list | tuple) and x):
            break
        rows, x = rows * len(x), x[0]
    size = getattr(x, "size", 1)
    if rows > 1 and isinstance(size, int):
        require_memory(bytes_each * rows * size, f"{name} has {rows * size:.3g} values")
    require_size(name, x, bytes_each * rows)


def has_mask(x: Any) -> bool:
    """Whether x is a masked array, or a list that holds one at any depth."""
    if not isinstance(x, list | tuple):
        return isinstance(x, np.ma.MaskedArray)
    nested = any(issubclass(kind, list | tuple | np.ma.MaskedArray) for kind in set(map(type, x)))
    return nested and any(map(has_mask, x))


def _from_list(items: list | tuple) -> np.ndarray:
    """Return the array of a list, with the masks that it holds at any depth."""
    kinds = set(map(type, items))
    if not kinds <= _PLAIN and has_mask(items):
        if all(kind is _MASKED or is_real(kind) for kind in kinds):
            mask = [item is np.ma.masked for item in items]
            return np.ma.array(np.array(items, object), mask=mask)
        return np.ma.stack([_from_list(r) if isinstance(r, list | tuple) else r for r in items])
    # Objects stay objects, or NumPy would turn a boolean among numbers into a number.
    return np.array(items) if kinds <= _PLAIN | {np.ndarray} else np.array(items, object)


def _is_numeral(text: str | bytes) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _about_text(cells: list[Any], layout: Layout) -> str:
    """Point at the cell that made a column of numbers be read as text."""
    texts = [i for i, cell in enumerate(cells) if isinstance(cell, str | bytes)]
    odd = [i for i in texts if not _is_numeral(cells[i])]
    first = (odd or texts)[0]
    where = f"{shown(cells[first])} at {layout.place(first)}"
    if not odd:
        return f"{where}. They all spell numbers: convert them with .astype(float)"
    if "," in str(cells[first]) and _is_numeral(str(cells[first]).replace(",", ".")):
        return f'{where}. For decimal commas, read the table with decimal=","'
    if len(odd) == len(texts) > 1 or len(cells) == 1:
        return f"{where}. Pass only the column that holds the numbers"
    others = f" and {len(odd) - 1} more are not numbers" if odd[1:] else " is not a number"
    return f"{where}{others}. Mend such cells, or read them as missing with na_values="


def _from_objects(name: str, items: np.ndarray, layout: Layout) -> np.ndarray:
    pandas = sys.modules.get("pandas")
    blanks = {type(None), _MASKED, type(pandas and pandas.NA)}
    cells = items.ravel().tolist()
    if wrong := {kind for kind in set(map(type, cells)) - blanks if not is_real(kind)}:
        i, cell = next((i, cell) for i, cell in enumerate(cells) if type(cell) in wrong)
        if isinstance(cell, list | tuple | np.ndarray):
            raise ValueError(f"{name} must have rows of equal length; see {layout.place(i)}")
        what = _KINDS.get(np.dtype(type(cell)).kind, f"objects of type {type(cell).__name__}")
        text = isinstance(cell, str | bytes)
        if not (text or layout.shape):
            raise ValueError(f"{name} must hold real numbers, not {what}; pass an array or a list")
        where = _about_text(cells, layout) if text else f"{shown(cell)} at {layout.place(i)}"
        raise ValueError(f"{name} must hold real numbers, not {what}: {where}")
    cells = [math.nan if type(cell) in blanks else cell for cell in cells]
    try:
        return np.array(cells, float)
    except OverflowError:
        i = next(i for i, c in enumerate(cells) if math.isinf(number(c)) and number(c) != c)
        raise ValueError(
            f"{name} has {shown(cells[i])} at {layout.place(i)}; the largest that a float can "
            f"hold is {sys.float_info.max:.2g}"
        ) from None


def _refuse_table(name: str, x: Any) -> None:
    """Refuse a record array, a Dataset or a dict, and say how to pick one of its columns."""
    if isinstance(x, tuple) and hasattr(x, "pvalue"):
        raise ValueError(
            f"{name} is a test's whole result; pass its .pvalue to fit_p_values, with its "
            ".statistic as sign"
        )
    fields = getattr(getattr(x, "dtype", None), "names", None)
    if names := fields or list(x if isinstance(x, dict) else getattr(x, "data_vars", ())):
        kind = "record array" if fields else type(x).__name__
        if isinstance(x, dict) and is_real(type(x[names[0]])):
            raise ValueError(f"{name} is a dict; pass pandas.Series({name}) to keep its keys")
        raise ValueError(
            f"{name} is a {kind} with the fields {', '.join(map(shown, names[:12]))}; pass one "
            f"of them, as in {name}[{shown(names[0])}]"
        )


def read(name: str, x: Any, storage: Callable[[np.ndarray], type] = lambda _: float) -> Values:
    """Return the real numbers that x holds. If they must be copied, `storage` picks the type."""
    if type(x) is np.ndarray and x.dtype.kind in "fiu" and x.ndim == 1:
        require_size(name, x, BYTES_EACH)
        return Values(x, False, Layout(x.shape))
    require_room(name, x, BYTES_EACH)
    if is_pandas(x) or is_xarray(x):
        layout = layout_of(x)
    else:
        _refuse_table(name, x)
        layout = Layout(())
    if is_pandas(x):
        types = [x.dtype] if x.ndim == 1 else set(x.dtypes)
        if all(t.kind in "fiu" for t in types) and not all(isinstance(t, np.dtype) for t in types):
            x = x.to_numpy(float, na_value=np.nan)
    try:
        x = _from_list(x) if isinstance(x, list | tuple) else x
        array = np.asarray(x)
    except ValueError as error:
        raise ValueError(f"{name} must have rows of equal length") from error
    layout.shape = array.shape
    if isinstance(x, np.ma.MaskedArray):
        layout.mask = np.ma.getmaskarray(x).flatten()
    if array.dtype.kind in "OSUT":
        array = array.astype(object, copy=False)
        if layout.mask is not None:
            array = np.where(layout.mask, np.nan, array.ravel())
        return Values(_from_objects(name, array, layout), True, layout)
    if array.dtype.kind not in "fiu":
        what = _KINDS.get(array.dtype.kind, array.dtype)
        raise ValueError(f"{name} must hold real numbers, not {what}")
    if layout.mask is None and (array.ndim < 2 or array.flags.c_contiguous):
        return Values(array.reshape(-1), False, layout)
    flat: np.ndarray = array.astype(storage(array), order="C").reshape(-1)
    if layout.mask is not None:
        np.putmask(flat, layout.mask, np.nan)
    return Values(flat, True, layout)
