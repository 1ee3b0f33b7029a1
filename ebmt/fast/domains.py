"""The check that an argument lies in its domain."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def within(name: str, value: ArrayLike, domain: str) -> np.ndarray:
    """Return `value` as floats, if all of it lies in a domain written like "(0, 1]"."""
    array = np.asarray(value)
    if array.dtype == object and all(type(item) in (int, float) for item in array.flat):
        array = array.astype(float)  # integers past 2^64, such as n = 10**100
    if array.dtype.kind not in "iuf":
        raise ValueError(f"{name} must be a real number in {domain}; got {value!r:.60}")
    array = array.astype(float, copy=False)
    low, high = (float(end) for end in domain[1:-1].split(","))

    def inside(x: Any) -> Any:
        above = x >= low if domain[0] == "[" else x > low
        return above & (x <= high if domain[-1] == "]" else x < high)

    if array.size and not (inside(array.min()) and inside(array.max())):
        raise ValueError(f"{name} must be in {domain}; got {array[~inside(array)].flat[0]}")
    return array
