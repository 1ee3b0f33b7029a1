"""Checks on single arguments, with errors that name the cause."""

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ebmt.fast.domains import within

T = TypeVar("T")


def is_list(value: object) -> bool:
    """Whether an argument holds several values."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def unwrapped(value: Any) -> Any:
    """Return the value that an array without axes holds, and anything else as it is."""
    return value[()] if isinstance(value, np.ndarray) else value


def listed(name: str, value: Any, check: Callable[[Any], T]) -> tuple[T, ...]:
    """Return the checked values of an argument that is one value or a list."""
    values = tuple(map(check, value if is_list(value) else [value]))
    if not values:
        raise ValueError(f"{name} is an empty list; give at least one value")
    return values


def real(name: str, value: Any, domain: str) -> float:
    """Return one number that lies in a domain written like "(0, 1]"."""
    value = unwrapped(value)
    if isinstance(value, bool) or not isinstance(value, Real):
        raise ValueError(f"{name} must be a number in {domain}; got {value!r:.60}")
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    return float(within(name, number, domain))


def whole(name: str, value: Any, domain: str) -> float:
    """Return a count as a float, since it may be 1e100."""
    number = real(name, value, domain)
    if not number.is_integer():
        raise ValueError(f"{name} must be a whole number; got {value!r}")
    return number


def choice(name: str, value: object, options: Sequence[str]) -> str:
    """Return the option that `value` spells, in any letter case."""
    value = unwrapped(value)
    for option in options:
        if isinstance(value, str) and value.lower() == option.lower():
            return option
    raise ValueError(f"{name} must be one of {', '.join(options)}; got {value!r:.60}")


def memory() -> float:
    """Return the machine's or container's memory in bytes, or 1 TB if the system does not tell."""
    limits = []
    with suppress(AttributeError, ValueError, OSError):
        limits.append(os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"))
    with suppress(ValueError, OSError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text("ascii")))
    return min((limit for limit in limits if limit > 0), default=1e12)


def require_memory(needed: float, cause: str) -> None:
    """Refuse a run that needs more bytes than the machine has."""
    if needed > 1e8 and needed > memory():
        raise ValueError(
            f"the run needs about {needed / 1e9:.3g} GB of memory, and this machine has "
            f"{memory() / 1e9:.3g} GB: {cause}"
        )
