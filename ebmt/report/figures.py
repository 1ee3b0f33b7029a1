"""What the book's figures share: a style, a panel per slab, and an axis for very small weights."""

import math
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from ebmt.fast.model import FastModel
from ebmt.fast.wide import Wide
from ebmt.report.tables import number
from ebmt.slabs import PAPER_SLABS

MODELS = tuple(FastModel(slab) for slab in PAPER_SLABS)


def subplots(rows: int = 1, columns: int = 1, height: float = 3.2, **options: Any) -> Any:
    """Return the axes of a new figure in the book's style; `height` is per row, in inches."""
    plt.style.use(Path(__file__).with_name("book.mplstyle"))
    return plt.subplots(rows, columns, figsize=(7.2, rows * height), **options)[1]


def slab_panels(**options: Any) -> list[tuple[FastModel, Axes]]:
    """Return a model and a titled panel for each of the paper's slabs, side by side."""
    panels = list(zip(MODELS, subplots(1, 2, **options), strict=True))
    for model, ax in panels:
        ax.set_title(str(model.slab))
    return panels


def decades(w: Any) -> np.ndarray:
    """Return log₁₀(1/w): where a weight goes on a `weight_axis`."""
    return -Wide.of(w).log() / math.log(10)


def weights(high: Any = 0.1, low: Any = "1e-100000", count: int = 300) -> Wide:
    """Return falling weights that are evenly spread on a `weight_axis`."""
    return Wide.exp(-math.log(10) * np.geomspace(decades(high), decades(low), count))


def weight_axis(ax: Axes, symbol: str = "w") -> None:
    """Label an x axis of `decades(w)`, on a log scale, with the weights. Call it after plotting."""
    ax.set_xscale("log")
    low, high = ax.get_xlim()
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 3) if high < 50 * low else (1,), numticks=4))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.xaxis.set_major_formatter(
        FuncFormatter(lambda d, _: f"$10^{{-{d:.0f}}}$" if d >= 1 else f"{10**-d:.2f}")
    )
    ax.set_xlabel(f"${symbol}$, falling")


def mark_onset(ax: Axes, onset: Any, color: str = "0.3") -> None:
    """Draw a dotted line at a weight on a `weight_axis`, with a legend entry."""
    label = f"onset {number(onset, 2)}"
    ax.axvline(float(decades(onset)), color=color, linestyle=":", linewidth=1.3, label=label)
