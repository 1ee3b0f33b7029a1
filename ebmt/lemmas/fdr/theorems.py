"""What the checks of error rates share: the rates by quadrature or by simulation, as estimates."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ebmt.claims import Estimate, Le, Tends
from ebmt.fast.table import table
from ebmt.fitting.procedures import procedure
from ebmt.rates.groups import Pairs, grouped
from ebmt.rates.integral import rates
from ebmt.rates.problem import Problem
from ebmt.simulation import simulate
from ebmt.slabs import PAPER_SLABS, Slab

if TYPE_CHECKING:
    import pandas as pd

Case = dict[str, Any]
Cases = Iterator[tuple[Case, Le | Tends]]


class Computed(NamedTuple):
    """The rates of `ebmt.error_rates`, each with an error of its own."""

    fdr: Estimate
    fnr: Estimate


@cache
def computed(n: float, signals: Pairs, level: float, method: str, slab: Slab) -> Computed:
    """Return the rates of one procedure, by quadrature."""
    found = rates(Problem(table(slab), grouped(n, signals)), procedure(method), level)
    return Computed(
        Estimate.within(found.fdr, found.fdr_error), Estimate.within(found.fnr, found.fnr_error)
    )


def study(
    designs: Iterable[tuple[float, Any, Any]], level: Any, method: Any, runs: int, seed: int
) -> pd.DataFrame:
    """Simulate each (n, s, μ) under both slabs. The columns FDR and FNR hold an `Estimate`."""
    import pandas as pd

    parts = [
        simulate(*design, level, method, runs, slab=PAPER_SLABS, seed=seed, progress=False)
        for design in designs
    ]
    found = pd.concat(parts, ignore_index=True)
    for rate in ("fdr", "fnr"):
        pairs = zip(found[rate], found[f"{rate}_se"], strict=True)
        found[rate.upper()] = pd.Series([Estimate.mean(value, se, runs) for value, se in pairs])
    return found


def cells(found: pd.DataFrame, slab: Slab, *methods: str) -> Iterator[tuple[Case, Any]]:
    """Yield the description and the row of each cell of a study, for one slab."""
    row: Any
    for row in found[(found.slab == str(slab)) & found.method.isin(methods)].itertuples():
        case = {"n": row.n, "s": row.s, "mu": row.mu, "t": row.level}
        yield (case | {"method": row.method} if len(methods) > 1 else case), row


def boundary(n: float, s: float) -> float:
    """Return √(2 log(n/s)), the size from which signals can be told from the nulls."""
    return math.sqrt(2 * math.log(n / s))


def slow_rate(n: float, slab: Slab) -> float:
    """Return log log n/(log n)^(κ/2)."""
    return math.log(math.log(n)) / math.sqrt(math.log(n)) ** slab.kappa
