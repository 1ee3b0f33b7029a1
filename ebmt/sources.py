"""Digests of the package's source, which key its caches."""

import hashlib
import re
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from (ebmt[\w.]*) import (\([^)]*|.*)", re.MULTILINE)
DIGITS = 12


@cache
def _source(module: str) -> str | None:
    path = _ROOT.joinpath(*module.split("."))
    files = [file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()]
    return files[0].read_text("utf-8") if files else None


@cache
def _imports(module: str) -> set[str]:
    named = set()
    for parent, names in _IMPORT.findall(_source(module) or ""):
        named |= {parent, *(f"{parent}.{name}" for name in re.findall(r"\b[a-z]\w*", names))}
    return {name for name in named if _source(name) is not None}


@cache
def digest(modules: frozenset[str]) -> str:
    """Return a digest of these modules and of all in the package that their heads import."""
    reached = modules.union(*map(_imports, modules))
    if reached != modules:
        return digest(reached)
    text = "".join(_source(module) or "" for module in sorted(modules))
    return hashlib.sha256(text.encode()).hexdigest()[:DIGITS]
