"""How kernels are compiled and cached."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# Packages that hold kernels, each of which may call those before it.
LAYERS = ("fast", "fitting", "simulation")


def compiler(*signatures: Any, **options: Any) -> Callable[[F], F]:
    """A decorator like `kernel`, with further numba options."""
    # Fused multiply-add is the only liberty by default: NaN, inf and the order of sums matter.
    defaults: dict[str, Any] = {
        "cache": True,
        "nogil": True,
        "error_model": "numpy",
        "fastmath": {"contract"},
    }

    def decorate(function: F) -> F:
        try:
            return cast(F, numba.njit(*signatures, **(defaults | options))(function))
        except RuntimeError:  # no folder can be written, so each process compiles for itself
            uncached: dict[str, Any] = defaults | options | {"cache": False}
            return cast(F, numba.njit(*signatures, **uncached)(function))

    return decorate


def kernel(function: F) -> F:
    """Compile on first use, cache on disk, and run without the GIL."""
    return compiler()(function)


def inlined(function: F) -> F:
    """A kernel that is always inlined, so that a loop around it can be vectorised."""
    return compiler(forceinline=True)(function)


def drop_stale_kernels(package: Path = Path(__file__).parents[1]) -> None:
    """Delete cached kernels that are older than a source file they may use.

    numba watches only a kernel's own file. That is enough for an installed package, but not for
    a checkout that is being edited, so the tests and the book call this first.
    """
    newest = 0.0
    for layer in LAYERS:
        folder = package / layer
        newest = max([newest, *(source.stat().st_mtime for source in folder.rglob("*.py"))])
        for code in folder.rglob("*.nbc"):
            if code.stat().st_mtime < newest:
                code.with_suffix("").with_suffix(".nbi").unlink(missing_ok=True)
                code.unlink(missing_ok=True)
