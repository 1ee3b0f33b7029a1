"""The package's checks on arguments. Each raises a ValueError that names the argument and cause.

A domain is an interval written as text, such as "(0, 1]" or "[0, inf)".
"""

import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

T = TypeVar("T")

LONGEST_LIST = 100_000  # of settings, which are checked one by one: this many take 0.1 s
_ALWAYS_FITS = 1e8  # bytes: for less, the system is not asked


def is_real(kind: type) -> bool:
    """Whether this is a type of real numbers. Booleans and durations are not."""
    return issubclass(kind, Real | Decimal) and not issubclass(kind, bool | np.timedelta64)


def is_list(value: object) -> bool:
    """Whether an argument holds several values."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def unwrapped(value: Any) -> Any:
    """Return the value that an array without axes holds, and anything else as it is."""
    return value[()] if isinstance(value, np.ndarray) else value


def number(value: Any) -> float:
    """Return one real number as a float, or ±inf past the floats. Anything else gives NaN."""
    if type(value) is float:
        return value
    value = unwrapped(value)
    if not is_real(type(value)):
        return math.nan
    try:
        return float(value)
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def shown(value: Any) -> str:
    """Return an argument as an error message quotes it."""
    if isinstance(value, int) and abs(value) > sys.float_info.max:
        return f"an integer of about {math.log10(abs(value)):.0f} digits"
    return f"{value.item() if isinstance(value, np.number | np.str_) else value!r:.60}"


@lru_cache(maxsize=256)
def _ends(domain: str) -> tuple[float, float]:
    """Return the least and the greatest float in a domain."""
    low, high = (float(end) for end in domain[1:-1].split(","))
    return (
        low if domain[0] == "[" else math.nextafter(low, math.inf),
        high if domain[-1] == "]" else math.nextafter(high, -math.inf),
    )


def real(name: str, value: Any, domain: str) -> float:
    """Return one number that lies in a domain."""
    low, high = _ends(domain)
    if not low <= (x := number(value)) <= high:
        raise ValueError(f"{name} must be a number in {domain}; got {shown(value)}")
    return x


def whole(name: str, value: Any, domain: str) -> float:
    """Return a count as a float, since it may be 1e100."""
    if not (x := real(name, value, domain)).is_integer():
        raise ValueError(f"{name} must be a whole number; got {shown(value)}")
    return x


def within(name: str, value: ArrayLike, domain: str) -> np.ndarray:
    """Return an array of floats, if all of it lies in a domain and a result of its size fits."""
    require_size(name, value)
    array = np.asarray(value)
    if array.dtype == object and all(is_real(type(item)) for item in array.flat):
        # Integers past 2^64, such as n = 10**100.
        array = np.array([number(item) for item in array.flat]).reshape(array.shape)
    if array.dtype.kind not in "iuf":
        raise ValueError(f"{name} must be a real number in {domain}; got {shown(value)}")
    array = array.astype(float, copy=False)
    low, high = _ends(domain)
    if array.size and not (low <= array.min() and array.max() <= high):
        outside = array[~((low <= array) & (array <= high))]
        raise ValueError(f"{name} must be in {domain}; got {outside.flat[0]}")
    return array


def choice(name: str, value: object, options: Sequence[str]) -> str:
    """Return the option that `value` spells, in any letter case."""
    if type(value) is str and value in options:  # the usual case, four times in each small fit
        return value
    value = unwrapped(value)
    for option in options:
        if isinstance(value, str) and value.lower() == option.lower():
            return option
    raise ValueError(f"{name} must be one of {', '.join(options)}; got {shown(value)}")


def listed(name: str, value: Any, check: Callable[[Any], T]) -> tuple[T, ...]:
    """Return the checked values of an argument that is one setting or a list of them."""
    values = list(islice(value, LONGEST_LIST + 1)) if is_list(value) else [value]
    if not values:
        raise ValueError(f"{name} is an empty list; give at least one value")
    if len(values) > LONGEST_LIST:
        raise ValueError(f"{name} can list at most {LONGEST_LIST:,} values; this list is longer")
    return tuple(map(check, values))


def memory() -> float:
    """Return the bytes that the machine, container or process may use; 1 TB if none tells."""
    limits = []
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    with suppress(ValueError, OSError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text("ascii")))
    if sys.platform != "win32":
        import resource

        limits += [resource.getrlimit(cap)[0] for cap in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min((limit for limit in limits if limit > 0), default=1e12)


def require_memory(needed: float, cause: str) -> None:
    """Refuse work that needs more bytes than there are."""
    if needed > _ALWAYS_FITS and needed > (limit := memory()):
        raise ValueError(
            f"this needs about {needed / 1e9:.3g} GB of memory, and the limit here is "
            f"{limit / 1e9:.3g} GB: {cause}"
        )


def require_size(name: str, value: Any, bytes_each: float = 8) -> None:
    """Refuse too many values before reading any: a range or a broadcast array may hold 1e12."""
    if isinstance(value, range):
        count = number(max(0, (value.stop - value.start) // value.step))  # len() overflows
    elif isinstance(size := getattr(value, "size", None), int):
        count = size
    else:
        count = len(value) if isinstance(value, Sized) else 1
    if count * bytes_each > _ALWAYS_FITS:
        require_memory(count * bytes_each, f"{name} has {count:.3g} values")
