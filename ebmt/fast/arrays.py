"""From a scalar kernel to a function that broadcasts."""

import inspect
from functools import cache
from typing import Any

import numba
import numpy as np
from numpy.typing import ArrayLike

from ebmt.fast.jit import Kernel, compiler, specialised
from ebmt.fast.table import LAYOUT, Table
from ebmt.fast.threads import spread

Column = np.ndarray
scalar: Kernel  # bound in each copy of a loop below


def _no_slab(p: Table, x: Column, y: Column, z: Column, out: np.ndarray) -> None:
    for i in range(len(out)):
        out[i] = scalar(x[i])  # noqa: F821


def _one_argument(p: Table, x: Column, y: Column, z: Column, out: np.ndarray) -> None:
    for i in range(len(out)):
        out[i] = scalar(p, x[i])  # noqa: F821


def _two_arguments(p: Table, x: Column, y: Column, z: Column, out: np.ndarray) -> None:
    for i in range(len(out)):
        out[i] = scalar(p, x[i], y[i])  # noqa: F821


def _three_arguments(p: Table, x: Column, y: Column, z: Column, out: np.ndarray) -> None:
    for i in range(len(out)):
        out[i] = scalar(p, x[i], y[i], z[i])  # noqa: F821


_TEMPLATES = (_no_slab, _one_argument, _two_arguments, _three_arguments)


@cache
def _loop(kernel: Kernel) -> tuple[Kernel, tuple[int, ...]]:
    """Return the compiled loop over a kernel, and the shape of one result."""
    signature = inspect.signature(kernel)
    template = _TEMPLATES[len(signature.parameters) - 1]
    copy = specialised(template, f"{kernel.__module__}.{kernel.__name__}", {"scalar": kernel})
    item = () if signature.return_annotation is float else (2,)
    column = numba.types.Array(numba.float64, 1, "A", readonly=True)
    out = numba.types.Array(numba.float64, 1 + len(item), "C")
    return compiler((numba.from_dtype(LAYOUT), column, column, column, out))(copy), item


def apply(kernel: Kernel, p: Table, *arguments: ArrayLike, grain: int = 4000) -> Any:
    """Broadcast `kernel(x)` or `kernel(p, x, ...)`, in threads from 2·grain points.

    A kernel that returns a pair gets a last axis of length 2.
    """
    loop, item = _loop(kernel)
    arrays = [np.asarray(argument, float) for argument in arguments]
    shape = np.broadcast(*arrays).shape
    columns = [(a if a.shape == shape else np.broadcast_to(a, shape)).reshape(-1) for a in arrays]
    for column in columns:
        column.setflags(write=False)  # as the loop is typed; these are our own views
    x, y, z = (columns * 3)[:3]  # a loop ignores the columns that its kernel does not take
    out = np.empty((x.size, *item))
    spread(lambda i, j: loop(p, x[i:j], y[i:j], z[i:j], out[i:j]), len(out), grain)
    return out.reshape((*shape, *item))
