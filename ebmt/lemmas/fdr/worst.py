"""The least favourable θ that `ebmt.rates.least_favourable` found, for Theorems 1, 2 and 5.

worst.csv holds the vectors only: their FDR is computed whenever it is needed. To search for them
all again, which takes some minutes, run ``python -m ebmt.lemmas.fdr.worst``.
"""

import csv
import itertools
import math
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ebmt.claims import Estimate
from ebmt.lemmas.fdr.theorems import computed
from ebmt.rates import least_favourable
from ebmt.rates.groups import Pairs
from ebmt.slabs import PAPER_SLABS, Slab

UPSILONS = (Fraction(1, 3), Fraction(1, 2), Fraction(2, 3))
SIZES = (1e3, 1e7, 1e15, 1e30, 1e100)
LEVELS = {
    "EBayesL": (0.2, 0.75),
    "EBayesq": (0.01, 0.05, 0.2, 0.75),
    "EBayesq.0": (0.01, 0.05),
    "MCI": (0.49,),
}
_NUDGE, _FEWER = 0.02, 0.8  # the neighbours of a vector: a mean moved, or a count scaled
_FILE = Path(__file__).with_suffix(".csv")


class Setting(NamedTuple):
    """One search: at most n^υ signals, for a procedure at a level."""

    slab: Slab
    upsilon: Fraction
    n: float
    method: str
    level: float

    @property
    def most(self) -> float:
        """n^υ in whole signals, through n's digits so that 1000^(2/3) is 100 and not 99."""
        return float(math.floor(10.0 ** float(Fraction(math.log10(self.n)) * self.upsilon)))

    @property
    def signals(self) -> Pairs:
        """The worst signals found. For a setting that is not committed, equal ones, sought now."""
        key = tuple(map(str, self))
        if self.slab in PAPER_SLABS and key in _committed():
            return _committed()[key]
        return _searched(self, sizes=1)

    @property
    def fdr(self) -> Estimate:
        """Their FDR."""
        return self.fdr_at(self.signals)

    def fdr_at(self, signals: Pairs) -> Estimate:
        """Return the FDR of any signals in this setting."""
        return computed(self.n, signals, self.level, self.method, self.slab).fdr

    def gain_nearby(self) -> float:
        """Return the most that a small change to one group raises the FDR, as a share of it."""
        signals, nearby = self.signals, []
        for i, (count, mean) in enumerate(signals):
            fewer = float(math.floor(_FEWER * count))
            for pair in (count, mean - _NUDGE), (count, mean + _NUDGE), (fewer, mean):
                nearby.append(self.fdr_at((*signals[:i], pair, *signals[i + 1 :])).value)
        return max(nearby) / self.fdr.value - 1


def settings() -> list[Setting]:
    """Return the settings whose vectors are committed."""
    rules = [(method, level) for method, levels in LEVELS.items() for level in levels]
    grid = itertools.product(PAPER_SLABS, UPSILONS, SIZES, rules)
    return [Setting(slab, upsilon, n, *rule) for slab, upsilon, n, rule in grid]


@cache
def _committed() -> dict[tuple[str, ...], Pairs]:
    with _FILE.open(newline="") as file:
        _, *rows = csv.reader(file)
    return {
        tuple(key): tuple(
            (float(count), float(mean))
            for count, mean in map(str.split, filter(None, pairs.split(";")))
        )
        for *key, pairs in rows
    }


@cache
def _searched(one: Setting, sizes: int) -> Pairs:
    return least_favourable(
        one.n, one.most, level=one.level, method=one.method, slab=one.slab, sizes=sizes
    ).signals


def _search_all() -> None:
    from tqdm import tqdm

    rows = []
    for one in tqdm(settings()):
        pairs = (f"{count:.17g} {mean}" for count, mean in _searched(one, sizes=3))
        rows.append([*one, "; ".join(pairs)])
    with _FILE.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([[*Setting._fields, "signals"], *rows])


if __name__ == "__main__":
    _search_all()
