"""Theorem 5, by simulation."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from ebmt.claims import Result, Tends, Upper
from ebmt.lemmas.fdr.theorems import ANY_SIZE, ANY_SIZE_TEXT, RUNS, Cases, cells, slow_rate, study
from ebmt.slabs import Slab

if TYPE_CHECKING:
    import pandas as pd


@cache
def interval_study(seed: int) -> pd.DataFrame:
    """The simulation behind Theorem 5. It stands apart since MCI needs a level below 1/2."""
    return study(ANY_SIZE, [0.05, 0.2, 0.49], ["MCI", "EBayesL"], RUNS, seed)


T5 = Result(
    "T5",
    "The FDR of MCI tends to 0",
    label="Theorem 5",
    uses=("T1", "S-2", "S-35", "S-37"),
    page="mci/t5",
)


@T5.cases(
    "MCI: FDR ≤ C·log log n/(log n)^(κ/2)",
    f"{ANY_SIZE_TEXT}, t from 0.05 to 0.49",
    C=Upper("C", cauchy="0.95", laplace="0.33"),
)
def interval_fdr(slab: Slab, seed: int, C: float) -> Cases:
    for case, row in cells(interval_study(seed), slab, "MCI"):
        yield case, Tends(row.FDR, limit=0, rate=slow_rate(row.n, slab), constant=C)
