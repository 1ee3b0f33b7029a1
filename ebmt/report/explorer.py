"""The interactive page: values on a grid of settings, and the widget that shows them."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from html import escape
from itertools import count, product
from pathlib import Path

import numpy as np
from scipy.optimize import brentq

from ebmt.fast.functions import zeta
from ebmt.fast.table import table
from ebmt.fitting.procedures import procedure
from ebmt.fitting.rules import own_cut
from ebmt.rates import error_rates, weight_law
from ebmt.rates.groups import Signals
from ebmt.slabs import CAUCHY, Slab

METHODS = ("EBayesL", "EBayesq")
BARS_PER_DECADE = 16
_UNSEEN = 1e-4  # the bars end once less than this chance lies beyond them
_DIGITS = 6  # kept in the page


@dataclass(frozen=True)
class Outcome:
    """A procedure at a level. Its threshold is the one at the median of ŵ."""

    threshold: float
    fdr: float
    fnr: float


@dataclass(frozen=True)
class Setting:
    """What happens with s signals of size μ among n values."""

    n: float
    s: float
    mu: float
    floor: float  # the chance that ŵ = 1/n
    bars: list[float]  # the chances of equal steps in log w, from 1/n up
    median: float
    zeta: float
    outcomes: dict[str, list[Outcome]]  # by method, and then by level


def _law(n: float, signals: Signals, slab: Slab) -> list[float]:
    """Return P(ŵ ≤ w) at the edges of the bars."""
    below: list[float] = []
    for decade in count():
        steps = decade + np.arange(BARS_PER_DECADE) / BARS_PER_DECADE
        below += weight_law(n, signals, np.minimum(10**steps / n, 1), slab=slab).below.tolist()
        if below[-1] > 1 - _UNSEEN:
            break
    return below


def _median(n: float, signals: Signals, slab: Slab, below: list[float]) -> float:
    edge = next(i for i, chance in enumerate(below) if chance >= 0.5)
    if edge == 0:
        return 1 / n
    low, high = (min(10 ** (i / BARS_PER_DECADE) / n, 1) for i in (edge - 1, edge))

    def excess(w: float) -> float:
        return weight_law(n, signals, w, slab=slab).below[0] - 0.5

    return brentq(excess, low, high, xtol=1e-5 * low)


def setting(n: float, s: float, mu: float, levels: Sequence[float], slab: Slab) -> Setting:
    signals = [(s, mu)]
    below = _law(n, signals, slab)
    median = _median(n, signals, slab, below)
    outcomes: dict[str, list[Outcome]] = {method: [] for method in METHODS}
    for row in error_rates(n, signals, level=levels, method=METHODS, slab=slab).itertuples():
        cut = own_cut(table(slab), procedure(row.method).codes, row.level, median, float(n))
        outcomes[row.method].append(Outcome(cut, row.fdr, row.fnr))
    bars = np.diff(below).clip(0).tolist()
    return Setting(n, s, mu, below[0], bars, median, float(zeta(median, slab)), outcomes)


class Explorer:
    """Sliders over every combination of these values. It shows in a notebook and in the book."""

    def __init__(
        self,
        n: Sequence[float],
        s: Sequence[float],
        mu: Sequence[float],
        level: Sequence[float],
        slab: Slab = CAUCHY,
    ) -> None:
        self.axes = {"n": sorted(n), "s": sorted(s), "mu": sorted(mu), "level": sorted(level)}
        *sizes, levels = self.axes.values()
        self.settings = [setting(n, s, mu, levels, slab) for n, s, mu in product(*sizes)]

    def __repr__(self) -> str:
        return f"Explorer({math.prod(map(len, self.axes.values()))} positions of the sliders)"

    def _repr_html_(self) -> str:
        values = {"axes": self.axes, "barsPerDecade": BARS_PER_DECADE}
        exact = json.dumps(values | {"settings": [*map(asdict, self.settings)]}, default=float)
        short = json.loads(exact, parse_float=lambda text: float(f"{float(text):.{_DIGITS}g}"))
        style, script = (Path(__file__).with_suffix(x).read_text("utf-8") for x in (".css", ".js"))
        return (
            f'<style>{style}</style><ebmt-explorer data-values="{escape(json.dumps(short))}">'
            f"The sliders need JavaScript, and a trusted notebook.</ebmt-explorer>"
            f"<script>{script}</script>"
        )
