"""The picture of a fit: a histogram and a Q-Q view, each against the null and the mixture."""

import math
from collections.abc import Callable
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from ebmt.fast.normal import PHI_0

_WIDEST = 20.0  # a few huge values must not squeeze the rest into one bin
_NULL = {"color": "0.25", "linestyle": "--", "linewidth": 1.2, "label": "null N(0, 1)"}


class Picture(NamedTuple):
    """What there is to draw."""

    z: np.ndarray
    folded: bool  # whether z has lost its signs
    label: str  # of the axis of z
    w: float
    g: Callable[[np.ndarray], np.ndarray]  # the density of a signal's z
    cuts: dict[str, float]  # on |z|, by their labels


def _histogram(ax: Any, picture: Picture, reach: float) -> None:
    z, folded, label, w, g, _ = picture
    bins, start = int(np.clip(math.sqrt(len(z)) / 2, 8, 50)), 0 if folded else -reach
    edges = np.linspace(start, reach, bins + 1 if folded else 2 * bins + 2)
    counts = np.histogram(abs(z) if folded else z, edges)[0]
    per_density = len(z) * (edges[1] - edges[0]) * (2 if folded else 1)
    ax.stairs(counts, edges, fill=True, color="0.8", label="data")
    x = np.linspace(start, reach, 601)
    null = PHI_0 * np.exp(-x * x / 2)
    ax.plot(x, per_density * null, **_NULL)
    ax.plot(x, per_density * ((1 - w) * null + w * g(x)), color="C0", label="fitted mixture")
    hidden = len(z) - counts.sum()
    # The scale is logarithmic because the decisions are made in the tails.
    ax.set(yscale="log", xlim=(start, reach), ylabel="count")
    ax.set_ylim(0.5, 2 * max(counts.max(), per_density * PHI_0, 1))
    ax.set_xlabel(f"{label} ({hidden:,} beyond the edge{'s' * (not folded)})" if hidden else label)


def _quantiles(ax: Any, picture: Picture, reach: float) -> None:
    from scipy.integrate import cumulative_simpson

    n, size, w = len(picture.z), np.sort(abs(picture.z))[::-1], picture.w
    ranks = np.unique(np.geomspace(1, n, 2000).round().astype(int))  # all of the largest
    expected, seen = -ndtri((ranks - 0.5) / (2 * n)), size[ranks - 1]
    inside, end = seen <= reach, 1.05 * expected[0]
    ax.plot(expected[inside], seen[inside], ".", color="0.55", markersize=5)
    if not inside.all():
        edge = np.full((~inside).sum(), reach)
        ax.plot(expected[~inside], edge, "^", color="0.55", markersize=4, clip_on=False)
    ax.plot([0, end], [0, end], **_NULL)
    x = np.linspace(0, reach, 301)
    G_bar = 0.5 - cumulative_simpson(picture.g(x), x=x, initial=0)
    ax.plot(-ndtri((1 - w) * ndtr(-x) + w * np.maximum(G_bar, ndtr(-x))), x, color="C0")
    ax.set(xlim=(0, end), ylim=(0, reach), xlabel="|z| expected under the null", ylabel="|z| seen")


def _new_axes() -> Any:
    try:
        import matplotlib.pyplot as plt
    except ImportError as error:
        raise ImportError("plot() needs matplotlib: pip install matplotlib") from error
    return plt.subplots(1, 2, figsize=(8.5, 3.9), layout="constrained")[1]


def draw(picture: Picture, ax: Any) -> Any:
    """Draw on one Axes or two, or on a new pair, and return them."""
    axes = list(np.ravel(_new_axes() if ax is None else ax))
    if len(axes) not in (1, 2) or not all(hasattr(a, "stairs") for a in axes):
        raise ValueError(f"ax must be a matplotlib Axes or a pair of them; got {ax!r:.60}")
    z = picture.z[~np.isnan(picture.z)]
    picture = picture._replace(z=z)
    cuts = {name: cut for name, cut in picture.cuts.items() if math.isfinite(cut)}
    reach = 1.05 * min(max(4.0, float(abs(z).max()), *cuts.values()), _WIDEST)
    _histogram(axes[0], picture, reach)
    if len(axes) == 2:
        _quantiles(axes[1], picture, reach)
    dashes = cycle(["-", "-.", ":"])
    for i, (name, cut) in enumerate(cuts.items()):
        style = {"color": f"C{i + 1}", "linestyle": next(dashes), "linewidth": 1.2}
        axes[0].axvline(cut, label=name, **style)
        if not picture.folded:
            axes[0].axvline(-cut, **style)
        if len(axes) == 2:
            axes[1].axhline(cut, **style)
    handles, labels = axes[0].get_legend_handles_labels()
    if ax is None:
        axes[0].figure.legend(handles, labels, loc="outside upper center", ncols=3, frameon=False)
    else:
        axes[-1].legend(handles, labels, loc="upper left", fontsize="small")
    return np.array(axes) if ax is None else ax
