"""The paper's results as data, in a folder per part of the book. Each is found by itself."""

import difflib
import pkgutil
import re
from collections import Counter, defaultdict
from functools import cache
from importlib import import_module

from ebmt.claims import Result
from ebmt.slabs import Slab

_SERIES = ("S-", "P", "T", "H", "R", "A")


def _place(result: Result) -> tuple[int, int]:
    series = result.id.rstrip("0123456789")
    rank = _SERIES.index(series) if series in _SERIES else len(_SERIES)
    return rank, int(result.id[len(series) :] or 0)


@cache
def _declared() -> dict[Result, set[str]]:
    """Return every result, with the modules that have it by name."""
    found = defaultdict(set)
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        for value in vars(import_module(module.name)).values():
            if isinstance(value, Result):
                found[value].add(module.name)
    return dict(found)


def modules(result: Result) -> frozenset[str]:
    """Return the modules that declare one of the paper's results, or any of its claims."""
    return frozenset(_declared()[result] | {claim.function.__module__ for claim in result.claims})


@cache
def results() -> dict[str, Result]:
    """Return every declared result by its id, in the paper's order."""
    found = _declared()
    if repeated := [name for name, count in Counter(r.id for r in found).items() if count > 1]:
        raise ValueError(f"two results have the ID {repeated[0]}")
    return {result.id: result for result in sorted(found, key=_place)}


def about(slab: Slab | None) -> list[Result]:
    """Return the results that can be checked under a slab; for None, all of them."""
    return [result for result in results().values() if slab is None or result.is_about(slab)]


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def find(name: str) -> Result:
    """Return the result with this id or label; letter case and punctuation do not matter."""
    if name in results():
        return results()[name]
    known = {_bare(text): r for r in results().values() for text in (r.id, r.label)}
    if _bare(name) in known:
        return known[_bare(name)]
    near = dict.fromkeys(known[k].id for k in difflib.get_close_matches(_bare(name), known, 5, 0.5))
    hint = f"the nearest are {', '.join(near)}" if near else f"the IDs are {', '.join(results())}"
    raise ValueError(f"no result has the ID {name!r}; {hint}")
