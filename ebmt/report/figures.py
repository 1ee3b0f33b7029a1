"""What the book's figures share: a style, a panel per slab, and an axis for very small weights."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from ebmt.fast.model import FastModel
from ebmt.fast.wide import Wide
from ebmt.report.tables import number
from ebmt.slabs import PAPER_SLABS, Laplace, QuasiCauchy, Slab, require_slab


def models(slabs: Sequence[Slab]) -> list[FastModel]:
    """Return a model for each of a page's slabs."""
    if not (isinstance(slabs, list | tuple) and slabs):
        raise ValueError(f"slabs must be a list such as [ebmt.Laplace(2)]; got {slabs!r:.60}")
    return [FastModel(require_slab(slab)) for slab in slabs]


MODELS = tuple(models(PAPER_SLABS))


def coloured(slabs: Sequence[Slab]) -> list[tuple[FastModel, str]]:
    """Return a model and a colour for each slab."""
    return [(model, f"C{i}") for i, model in enumerate(models(slabs))]


def closed_form(slab: Slab, cauchy: Any, laplace: Callable[[float], Any]) -> Any:
    """Pick the value that a page derives for a slab's family; `laplace` takes the rate.

    Any other slab gets NaN, which a figure leaves out.
    """
    if isinstance(slab, Laplace):
        return laplace(slab.a)
    return cauchy if isinstance(slab, QuasiCauchy) else math.nan


def subplots(rows: int = 1, columns: int = 1, height: float = 3.2, **options: Any) -> Any:
    """Return the axes of a new figure in the book's style; `height` is per row, in inches."""
    plt.style.use(Path(__file__).with_name("book.mplstyle"))
    return plt.subplots(rows, columns, figsize=(7.2, rows * height), **options)[1]


def slab_panels(
    slabs: Sequence[Slab] = PAPER_SLABS, **options: Any
) -> list[tuple[FastModel, Axes]]:
    """Return a model and a titled panel for each slab, side by side."""
    each = models(slabs)
    panels = list(zip(each, subplots(1, len(each), squeeze=False, **options)[0], strict=True))
    for model, ax in panels:
        ax.set_title(str(model.slab))
    return panels


def y_limits(ax: Axes, low: float, high: float, holding: Any = None) -> None:
    """Show from `low` to `high`, and further where the data go beyond. Call it after plotting.

    If some curves may run off the panel, give the values that must not as `holding`.
    """
    if not ax.get_autoscaley_on():  # a panel that shares the axis has had its turn
        low, high = min(low, ax.get_ylim()[0]), max(high, ax.get_ylim()[1])
    scale = ax.yaxis.get_transform()
    values = np.ravel(ax.dataLim.intervaly if holding is None else holding).astype(float)
    values = values[np.isfinite(values) & ((values > 0) | (ax.get_yscale() == "linear"))]
    places = scale.transform(np.append(values, [low, high]))
    margin = ax.get_ymargin() * np.ptp(places)
    bottom, top = scale.inverted().transform([places.min() - margin, places.max() + margin])
    ax.set_ylim(bottom if any(values < low) else low, top if any(values > high) else high)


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
