"""How kernels are compiled."""

import math
from collections.abc import Callable, Mapping
from functools import wraps
from types import FunctionType, SimpleNamespace
from typing import Any, TypeVar, cast

import numba
import numpy as np

from ebmt.fast.disk import keep_on_disk

F = TypeVar("F", bound=Callable[..., Any])
Kernel = Callable[..., Any]

# Fused multiply-add is the only liberty by default: NaN, inf and the order of sums matter.
_DEFAULTS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"contract"},
    "no_cfunc_wrapper": True,  # no kernel is passed as a value, and a wrapper takes time to compile
}

_RAISING = ("cos", "cosh", "exp", "expm1", "log", "log1p", "log2", "sin", "sinh", "sqrt")
_IEEE_MATH = SimpleNamespace(**vars(math) | {name: getattr(np, name) for name in _RAISING})


def _interpreted(function: Kernel) -> Kernel:
    """Run a kernel under NUMBA_DISABLE_JIT. Python raises at log 0 or 1/0, and kernels must not."""
    if "math" in function.__globals__:
        function.__globals__["math"] = _IEEE_MATH

    @wraps(function)
    @np.errstate(all="ignore")
    def run(*arguments: Any) -> Any:
        return function(*(np.float64(a) if type(a) is float else a for a in arguments))

    return run


def compiler(*signatures: Any, **options: Any) -> Callable[[F], F]:
    """A decorator like `kernel`, with further numba options. Signatures are compiled at once."""

    def decorate(function: F) -> F:
        if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
            return cast(F, _interpreted(function))
        compiled: Any = numba.njit(**(_DEFAULTS | options))(function)
        keep_on_disk(compiled)
        for signature in signatures:
            compiled.compile(signature)
        if signatures:
            compiled.disable_compile()
        return cast(F, compiled)

    return decorate


def kernel(function: F) -> F:
    """Compile on first use, cache on disk, and run without the GIL."""
    return compiler()(function)


def inlined(function: F) -> F:
    """A kernel that is always inlined, so that a loop around it can be vectorised."""
    return compiler(forceinline=True)(function)


def specialised(template: Kernel, name: str, callees: Mapping[str, Kernel]) -> Kernel:
    """Return a copy of a function whose only globals are these kernels, under a name of its own.

    numba caches neither a closure over a kernel nor a function that takes one.
    """
    copy = FunctionType(template.__code__, {**callees, "__name__": template.__module__})
    copy.__qualname__ = name.replace(".", "_")
    return copy
