"""Compiled kernels on disk.

numba watches only a kernel's own file, and so would go on running the old code of whatever the
kernel calls. Here the name under which it is kept includes a digest of all that its file imports.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ebmt.sources import DIGITS, digest


class _Forgiving:
    """numba's cache of one kernel, where a damaged file or a full disk costs only a compilation."""

    def __init__(self, inner: Any, stem: str, version: str) -> None:
        self._inner, self._stem, self._version = inner, stem, version

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def load_overload(self, *key: Any) -> Any:
        try:
            return self._inner.load_overload(*key)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self._inner.flush()
            return None

    def save_overload(self, *entry: Any) -> None:
        with suppress(Exception):
            for file in Path(self._inner.cache_path).glob(f"{self._stem}_{'?' * DIGITS}-*.nb?"):
                if self._version not in file.name:
                    file.unlink()
            self._inner.save_overload(*entry)


def keep_on_disk(dispatcher: Any) -> None:
    """Let a numba dispatcher cache what it compiles, if some folder can be written."""
    function = dispatcher.py_func
    # A copy made by `jit.specialised` has its callees as its only globals.
    given = [] if "__file__" in function.__globals__ else function.__globals__.values()
    modules = {function.__module__, *(kernel.__module__ for kernel in given if callable(kernel))}
    version = digest(frozenset(modules))
    stem = f"{Path(function.__code__.co_filename).stem}.{function.__qualname__}"
    function.__qualname__ += f"_{version}"
    with suppress(RuntimeError):  # no folder, so each process compiles for itself
        dispatcher.enable_caching()
        dispatcher._cache = _Forgiving(dispatcher._cache, stem, version)
